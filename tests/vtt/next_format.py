"""A format that does not exist, to try upgrades with. It rebuilds tables that have children."""

import shutil

from vtt.store import formats, schema

_REVISION = """
from alembic import op

revision, down_revision = "{new}", "{old}"

def upgrade():
    for table in ("scenes", "characters", "walls", "log"):
        with op.batch_alter_table(table, recreate="always"):
            pass
    {last}
"""


def pretend_next_format(folder, patch=setattr, last="pass"):
    old, new = schema.REVISION, str(int(schema.REVISION) + 1)
    shutil.copytree(formats.MIGRATIONS, folder, dirs_exist_ok=True)
    (folder / "versions" / "next.py").write_text(_REVISION.format(new=new, old=old, last=last))
    patch(formats, "MIGRATIONS", folder)
    patch(schema, "REVISION", new)
