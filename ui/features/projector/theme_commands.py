"""The commands that pick the look of the players' screen."""

from functools import partial

from rules.schema.system import ThemeName
from ui.features.projector import submenus
from ui.kit.commands import Command, Commands
from ui.render.themes import THEMES
from ui.state.live_campaign import LiveCampaign
from vtt.operations.settings import set_theme
from vtt.queries.themes import theme_of


def add_theme_commands(live: LiveCampaign, commands: Commands) -> None:
    """Add a command for each theme. The one in use is ticked."""

    def is_in_use(name: ThemeName) -> bool:
        return theme_of(live.campaign) == name

    commands.add(
        *(
            Command(
                f"theme_{name}",
                f"{name.capitalize()} theme",
                partial(live.do, set_theme, name),
                checked=partial(is_in_use, name),
                words="players look font paper style",
                menu=submenus.THEME,
            )
            for name in THEMES
        )
    )
