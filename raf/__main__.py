"""`python -m raf` is the `raf` command."""

from raf.cli.main import main

raise SystemExit(main())
