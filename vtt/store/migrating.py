"""Runs the migrations. It is slow to import, and only a new or an older file needs it."""

from pathlib import Path

import sqlalchemy as sa
from alembic import command, config

from rules.errors import Refusal
from vtt.store.database import Database
from vtt.store.history import History


def migrate(database: Database, migrations: Path) -> None:
    """Bring a file's tables up to the last format in that folder, in one transaction.

    Foreign keys must still be off: with them on, rebuilding a table deletes its children.
    """
    engine = sa.create_engine("sqlite://", creator=lambda: database.driver, poolclass=sa.StaticPool)
    # Alembic commits nothing by itself once SQLAlchemy has begun, which sends nothing to SQLite.
    with engine.connect() as connection, connection.begin(), database.transaction():
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(migrations).replace("%", "%%"))
        try:
            command.upgrade(settings, "head")
        except sa.exc.DBAPIError as error:
            raise error.orig or error from None  # SQLite's own, which `Database` puts in words
        # Undo steps hold records of the old format, which serve if fields were only added.
        history = History(database)
        if not history.fits_the_records():
            history.clear()
        if database.orphans():
            raise Refusal(f"{database.path} could not be upgraded, and is as it was.")
