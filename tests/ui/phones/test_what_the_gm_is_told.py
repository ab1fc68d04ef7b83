"""What the GM can tell of the devices without looking at them."""

from tests.helpers import picture
from ui.features.phones.share_controls import ShareControls
from vtt.operations import handouts
from vtt.operations.deliveries import deliver_line
from vtt.records.deliveries import Delivery


def test_a_lost_screen_is_told_of_and_a_taken_hero_is_marked(gm, share):
    table = share(gm)
    controls = gm.window.findChild(ShareControls)
    watch = controls.screen_watch
    phone, screen = table.device("Mara"), table.device()
    gm.click(controls.status)  # which stills the bell
    gm.push("Close", gm.dialog())
    gm.come_back()

    def lose(device):
        here = len(table.sharing.present)
        device.hang_up()
        table.wait_until(lambda: len(table.sharing.present) < here)

    lose(phone)  # as each does whenever it sleeps
    assert not watch.timer.isActive()
    lose(screen)
    assert "lost" not in gm.message  # it may only be loading again
    watch.timer.start(0)
    table.wait_until(lambda: "A screen has lost" in gm.message)
    assert "A screen has lost" in controls.status.toolTip()
    screen.connect()
    table.wait_until(lambda: "lost" not in controls.status.toolTip())

    lose(screen)
    watch.timer.start(0)
    table.wait_until(lambda: "lost" in controls.status.toolTip())
    gm.click(controls.status)
    assert "lost" not in controls.status.toolTip()
    seats = {}
    for row in gm.dialog().devices.rows:
        row.seat.menu().aboutToShow.emit()
        seats[row.name.text()] = row.seat.menu().actions()[0].text()
    assert seats == {"Mara": "Mara", "Screen": "Mara (has a phone)"}


def test_handouts_reach_the_phones_from_a_campaign_that_cannot_be_saved(gm, share):
    campaign = gm.campaign
    letter = handouts.add_handout(campaign, "Letter", picture())
    saved = deliver_line(campaign, gm.id("Mara"), "From last week")
    phone = share(gm).device("Mara")
    gm.window.projector.show_scene()
    gm.come_back()
    campaign.database.pragmas("query_only=1")

    gm.window.projector.change(exhibit=letter.id)
    (shown,) = phone.wait_for("table_handouts", bool)
    assert phone.fetch(shown["picture"])[0] == 200
    gm.command("Messages and handouts")
    dialog = gm.dialog()
    for line in ("A click", "A creak", "A click"):
        gm.type(line, "Return")
    titles = ["A click", "A creak", "From last week"]
    phone.wait_for("own_handouts", lambda part: [each["title"] for each in part] == titles)
    assert not dialog.placeholder.isVisible()

    dialog.held.selectAll()
    gm.push("Take back", dialog)
    phone.wait_for("own_handouts", lambda part: part == [])
    phone.wait_for("table_handouts", lambda part: part == [])
    assert dialog.placeholder.isVisible() and not dialog.held.isVisible()
    assert campaign.find(Delivery) == (saved,)
    campaign.database.pragmas("query_only=0")
