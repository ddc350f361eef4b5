"""Alembic runs this file, on the connection that `raf.store.schema` hands it."""

from alembic import context
from sqlalchemy import TypeDecorator

from raf.store.schema import VERSION_TABLE, all_tables


def render_item(kind: str, item: object, _context: object) -> str | bool:
    """A migration names plain SQL types, so that it stays as it is when RAF's own types change."""
    return f"sa.{item.impl!r}" if kind == "type" and isinstance(item, TypeDecorator) else False


context.configure(
    connection=context.config.attributes["connection"],
    version_table=VERSION_TABLE,
    target_metadata=all_tables() if context.config.attributes.get("compare") else None,
    include_name=lambda name, kind, _parents: kind != "table" or str(name).startswith("raf_"),
    render_item=render_item,  # type: ignore[arg-type]
)
context.run_migrations()
