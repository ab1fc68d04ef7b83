"""`TwoRooms` with places that act."""

from tests.helpers import at, dice
from tests.vtt.zones.webs import Webs, thrown
from vtt.exporters.log import whole_log
from vtt.operations import moves, springing, tripwires
from vtt.queries.trap_odds import peril_in_words, peril_of
from vtt.records.tripwires import Halt
from vtt.records.zones import Zone


class Pits(Webs):
    def lay(self, shape, **changes):
        """Gives the zone's id."""
        zone = tripwires.add_place(self.campaign, self.scene.id, shape)
        tripwires.change_tripwire(self.campaign, zone.id, **changes)
        return zone.id

    def first(self, role):
        return next(each.name for each in self.campaign.game.system.ready_made if each.role == role)

    def zone(self, zone_id):
        return self.campaign.get(Zone, zone_id)

    @property
    def halts(self):
        return self.campaign.find(Halt)

    def spring(self, *faces):
        """With exactly these dice."""
        said = springing.spring_tripwire(self.campaign, self.halts[0].id, cup := dice(*faces))
        assert thrown(cup) == len(faces)
        return said

    def let_pass(self, *faces):
        return springing.let_pass(self.campaign, self.halts[0].id, dice(*faces))

    def march(self, goals):
        places = {self.token(who).id: at(*cell) for who, cell in goals.items()}
        return moves.move_tokens(self.campaign, places)

    def cell(self, who):
        return self.scene.grid.cell_at(self.token(who).at)

    def odds(self, zone_id, who):
        return peril_in_words(peril_of(self.campaign, self.zone(zone_id), self.token(who)))

    @property
    def told(self):
        return whole_log(self.campaign, secrets=False)
