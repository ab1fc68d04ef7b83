"""Installs Share. Nothing of the server is loaded until the GM asks for it."""

from functools import cache
from typing import TYPE_CHECKING

from ui.workspace.context import FeatureContext

if TYPE_CHECKING:
    from ui.features.phones.table_link import TableLink


def install(context: FeatureContext) -> None:
    @cache
    def link() -> "TableLink":
        from ui.features.phones.table_link import TableLink

        return TableLink(context)

    context.requests.share.connect(lambda address, port: link().sharing.start(address, port))
