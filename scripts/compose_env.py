"""Write the .env that docker-compose.yml reads, with new secrets. An existing file is never replaced."""

import base64
import os
import secrets
from pathlib import Path

# Made here because Docker would make it as root. It is not the home of `raf up`, whose secrets are other ones.
home = Path("raf-home")
(home / "inbox").mkdir(parents=True, exist_ok=True)

values = {
    "RAF_HOME": f"./{home}",
    "RAF_USER": f"{os.getuid()}:{os.getgid()}",
    "RAF_ADMIN_PASSWORD": secrets.token_hex(10),
    "RAF_POSTGRES_PASSWORD": secrets.token_hex(),
    "RAF_REDIS_PASSWORD": secrets.token_hex(),
    "RAF_SECRET_KEY": secrets.token_hex(),
    "RAF_JWT_SECRET": secrets.token_hex(64),
    "RAF_FERNET_KEY": base64.urlsafe_b64encode(secrets.token_bytes(32)).decode(),
}
os.umask(0o077)
with Path(".env").open("x") as file:
    file.writelines(f"{name}='{value}'\n" for name, value in values.items())
print("Wrote .env. Log in to Airflow as admin, with the RAF_ADMIN_PASSWORD in it.")
