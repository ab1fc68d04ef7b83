"""What a sensible fighter does next: of all that it may do, what is worth most for its cost."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Literal, NamedTuple, Protocol

from rules.actions.attempt import Attempt
from rules.combat.allowance import turn_allowance
from rules.combat.attack_choice import ActionChoice, Tactics, Turn
from rules.sheets.sheet import Game, Sheet
from rules.tactics.fight_reads import fight_reads
from rules.tactics.profiles import Figure, Profile, Profiles
from rules.tactics.prospects import Prospect
from rules.tactics.readying import Readied, Readyings
from rules.tactics.repertoire import Opening, Option, Place, Price, Repertoire
from rules.tactics.strength import Stakes, Threats

Purpose = Literal["attack", "hinder", "help", "bolster", "ready"]
_THRIFT = 0.99  # of two actions that are as good, the one that uses nothing up wins
_DOUBT = 0.8  # help is harder to weigh than a blow, so it must be clearly better
_TRIFLE = 0.1  # of a turn's worth: help for less is not worth what it uses up
_FREE = 1e-3  # of a turn: what a free action is taken to cost, so that it comes first


WorthOf = Callable[[int], float | None]  # of striking a character; None for one who is not known


class Other(Protocol):
    """Someone whom a fighter could do something to."""

    @property
    def who(self) -> int: ...

    @property
    def as_far_as(self) -> int: ...


class Outlook(Protocol):
    """What a fighter sees of the fight from where it stands."""

    @property
    def engaged(self) -> int: ...

    @property
    def targets(self) -> Sequence[Other]:
        """The enemies in its line of fire, the nearest first."""

    @property
    def sheet(self) -> Callable[[int], Sheet]:
        """Gives the sheet of a character's id."""

    def sides(self) -> tuple[Sequence[int], Sequence[int]]:
        """Return the ids of the living of its own side, with itself, and of the other."""

    def ally(self, character_id: int) -> Other | None:
        """Return an ally as a target, unless a wall is between."""

    def in_area(self, attempt: Attempt, centre: Other | None) -> Sequence[int]:
        """Return the ids of those besides who are in an action's area, round a target or itself."""

    def best_place(self, attempt: Attempt, worth_of: WorthOf) -> tuple[Other, float] | None:
        """Return where an action's shape is worth most, as a target, and that worth.

        It catches nobody for whom its worth is below 0.
        """


class Deed(NamedTuple):
    """What a fighter has chosen to do."""

    choice: ActionChoice
    costs: Mapping[str, int]
    target: Other | None
    purpose: Purpose
    mean_damage: float = 0
    turns_worth: float = 1  # for each turn that it costs; its usual attack is about 1


class _Candidate(NamedTuple):
    worth: float  # for each turn that it costs
    option: Option
    price: Price
    target: Other | None
    purpose: Purpose
    damage: float = 0


class Judgement:
    """Weighs all of a fighter's actions by their odds, with no hint from the game."""

    def __init__(self, game: Game, tactics: Tactics, stand_in: Callable[[Sheet], Sheet]) -> None:
        self.game = game
        self.tactics = tactics
        self.profiles = Profiles(game, stand_in)
        self.repertoire = Repertoire(game, tactics, self.profiles)
        self.threats = Threats(self.repertoire, self.profiles)
        self._readyings = Readyings(self.repertoire, self.profiles)
        self._ends_attacks = cache(self._find_ends_attacks)
        self._can_strike = cache(self._find_can_strike)
        self._gains = cache(self._find_gains)
        self._is_spent = cache(self._find_is_spent)

    def forget_sheets(self) -> None:
        self.profiles.forget_sheets()
        self.forget_prices()

    def forget_prices(self) -> None:
        """Forget what fighters may do, which can depend on the clock."""
        self.repertoire.forget_sheets()
        self._gains.cache_clear()
        self._can_strike.cache_clear()

    def can_strike(self, actor: Sheet, target: Sheet, distance: int, engaged: int) -> bool:
        """Return whether a fighter could wound an enemy from there, and keep its other attacks."""
        own = self.profiles.of(actor)
        return self._can_strike(own.kit, own.form, self.profiles.of(target).form, distance, engaged)

    def _find_can_strike(
        self, kit: Figure, form: Figure, target: Figure, distance: int, engaged: int
    ) -> bool:
        kit = self.repertoire.rested(kit)
        openings = self.repertoire.openings(kit, form, target, Place(distance, engaged, Turn()))
        return any(
            not (prospect.uses_up and self.threats.given_up(option, kit, form, target))
            for option, prospect, price in openings
            if price and prospect.target.wounds and not option.has_shape  # a friend may be in it
        )

    def is_better_closer(self, actor: Sheet, target: Sheet, distance: int) -> bool:
        """Return whether a fighter would do an enemy clearly more harm from nearer by."""
        own = self.profiles.of(actor)
        victim = self.profiles.of(target).form
        return self.threats.is_greater_closer(own.kit, own.form, victim, distance)

    def is_spent(self, actor: Sheet, turn: Turn) -> bool:
        """Return whether it is plain, without a look at anyone, that a fighter can do no more."""
        return bool(turn.spent) and self._is_spent(self.profiles.of(actor).kit, turn)

    def best_deed(
        self, actor: Sheet, outlook: Outlook, turn: Turn, but_free: bool = False
    ) -> Deed | None:
        """Return the best that a fighter can do with what is left of its turn, if any does good.

        What costs nothing comes first, unless it is left out by `but_free`.
        """
        profile = self.profiles.of
        own = profile(actor)
        our_ids, their_ids = outlook.sides()
        if not their_ids:
            return None
        sheet = outlook.sheet
        friends = {each: profile(sheet(each)) for each in our_ids}
        enemies = {each: profile(sheet(each)) for each in their_ids}
        friends[actor.who.id] = own
        stakes = Stakes(self.threats, list(friends.values()), list(enemies.values()))
        weighing = _Weighing(self, own, outlook, turn, stakes, friends, enemies, but_free)
        weighing.consider_enemies()
        weighing.consider_readying(self._readyings, self._gains)
        weighing.consider_friends()
        if weighing.best is None:
            return None
        worth, option, price, target, purpose, damage = weighing.best
        return Deed(
            option.choice, price.costs, target, purpose, damage, worth / stakes.of_turn(own)
        )

    def may_help(self, actor: Sheet, ally: Sheet, enemy: Sheet) -> bool:
        """Return whether a fighter has anything at all that could be good for an ally."""
        profile = self.profiles.of
        foe = self.threats.rested(profile(enemy).form)
        return bool(self.repertoire.aids(profile(actor).form, profile(ally).patient, foe, False))

    def share_of_turn(self, price: Price, prospect: Prospect, own: Figure, foe: Figure) -> float:
        """Return how much of a turn an action takes. One that ends its attacks is not free."""
        return price.share or (1 if self._ends_attacks(prospect, own, foe) else _FREE)

    def _find_is_spent(self, kit: Figure, turn: Turn) -> bool:
        spent = dict(turn.spent)
        if any(spent.get(part, 0) < most for part, most in turn_allowance(kit.as_actor).items()):
            return False
        return not fight_reads(self.game.system).may_be_free

    def _find_ends_attacks(self, prospect: Prospect, form: Figure, foe: Figure) -> bool:
        after = self.profiles.after(form, prospect.usual)
        return not self.threats.in_a_turn(after.kit, after.form, foe)

    def _find_gains(
        self, kit: Figure, form: Figure, target: Figure, distance: int, engaged: int
    ) -> tuple[tuple[Readied, Opening], ...]:
        """Return the attacks on a target that a fighter lacks, each with what would ready it."""
        return tuple(self._each_gain(kit, form, target, Place(distance, engaged, Turn())))

    def _each_gain(
        self, kit: Figure, form: Figure, target: Figure, place: Place
    ) -> Iterator[tuple[Readied, Opening]]:
        kit = self.repertoire.rested(kit)
        had = {each.option for each in self.repertoire.openings(kit, form, target, place)}
        for readied in self._readyings.of(kit, form):
            for opening in self.repertoire.openings(readied.kit, form, target, place):
                if opening.option not in had:
                    yield readied, opening


class _Weighing:
    """One decision, with the best that has been found so far."""

    def __init__(
        self,
        judgement: Judgement,
        own: Profile,
        outlook: Outlook,
        turn: Turn,
        stakes: Stakes,
        friends: Mapping[int, Profile],
        enemies: Mapping[int, Profile],
        but_free: bool,
    ) -> None:
        self._but_free = but_free
        self._judgement = judgement
        self._repertoire = judgement.repertoire
        self._own = own
        self._outlook = outlook
        self._turn = turn
        self._stakes = stakes
        self._friends = friends
        self._enemies = enemies
        self.best: _Candidate | None = None
        self._to_beat = 0.0
        self._places: dict[tuple[Option, bool], tuple[Other, float] | None] = {}

    def consider_enemies(self) -> None:
        own = self._own
        stakes = self._stakes
        seen = set()
        for target in self._outlook.targets:
            enemy = self._enemies[target.who]
            place = Place(target.as_far_as, self._outlook.engaged, self._turn)
            for option, prospect, price in self._repertoire.openings(
                own.kit, own.form, enemy.form, place
            ):
                aimed = target
                if option.has_shape:
                    price = price or self._price(option, target, enemy)
                    aimed, worth = (price and self._best_place(option, is_hostile=True)) or (
                        target,
                        0,
                    )
                elif option.has_area:
                    worth = self._in_area(option, target)
                elif (like := (prospect, enemy.kit, enemy.life)) in seen and price:
                    continue
                else:
                    seen.add(like)
                    worth = stakes.for_enemy(prospect.target, enemy)
                if worth > 0:
                    # A risk to the actor may make an attack the worse one, but never none at all.
                    worth = max(worth + stakes.for_friend(prospect.actor, own), worth / 100)
                    if prospect.uses_up and worth > self._to_beat * (price.share if price else 0):
                        worth -= stakes.of_giving_up(option, own)
                    purpose: Purpose = "attack" if prospect.target.wounds else "hinder"
                    self._consider(worth, option, prospect, price, aimed, enemy, purpose)

    def consider_readying(
        self, readyings: Readyings, gains: Callable[..., Sequence[tuple[Readied, Opening]]]
    ) -> None:
        """Weigh each attack that could be readied, spread over the turns that all of it takes."""
        own = self._own
        engaged = self._outlook.engaged
        for target in self._outlook.targets[:1]:
            enemy = self._enemies[target.who]
            for readied, opening in gains(own.kit, own.form, enemy.form, target.as_far_as, engaged):
                place = Place(0, engaged, self._turn)
                price = self._repertoire.price(readied.option, own.kit, None, place)
                if price is None:
                    continue
                uses = readyings.uses(opening.option, readied.kit, enemy.form, target.as_far_as)
                uses = min(max(1, uses), max(1, round(self._stakes.rounds)))
                turns = (price.share + readied.turns) / readied.chance
                worth = self._stakes.for_enemy(opening.prospect.target, enemy)
                self._keep(
                    _Candidate(worth * uses / (uses + turns), readied.option, price, None, "ready")
                )

    def consider_friends(self) -> None:
        own = self._own
        stakes = self._stakes
        can_attack = self.best is not None and self.best.purpose == "attack"
        aids = partial(self._repertoire.aids, own.form)
        for who, friend in self._friends.items():
            is_self = friend is own
            for option, prospect in aids(friend.patient, stakes.foe, is_self):
                fate = prospect.actor if is_self else prospect.target
                if not (fate.cures or fate.rises or self._is_pressed()):
                    continue
                if is_self and fate.wins_turns and not can_attack:
                    continue
                target = None if is_self else self._outlook.ally(who)
                # What a change of form is worth takes new odds, so that is asked last.
                price = self._price(option, target, friend) if is_self or target else None
                if price is None:
                    continue
                worth = stakes.for_friend(fate, friend)
                if worth <= (_TRIFLE * stakes.of_turn(own) if prospect.uses_up else 0):
                    continue
                if option.has_shape:
                    target, worth = self._best_place(option, is_hostile=False) or (target, 0)
                elif option.has_area:
                    worth = worth * is_self + self._in_area(option, target)
                if not is_self:
                    worth += stakes.for_friend(prospect.actor, own)
                purpose: Purpose = "help" if fate.cures or fate.rises else "bolster"
                self._consider(worth * _DOUBT, option, prospect, price, target, friend, purpose)

    def _is_pressed(self) -> bool:
        """Return whether a guard or a blessing is of use: enemies are in sight, and can come."""
        targets = self._outlook.targets
        return bool(targets) and not self._enemies[targets[-1].who].is_down

    def _in_area(self, option: Option, target: Other | None) -> float:
        """Return the worth of an action for all whom it strikes, friends too."""
        centre = None if option.is_burst else target
        sheet = self._outlook.sheet(centre.who) if centre else None
        attempt = self._repertoire.attempt(option.choice, self._own.sheet, sheet)
        struck = [*self._outlook.in_area(attempt, centre), *([centre.who] if centre else [])]
        if target and target.who not in struck:
            return 0
        distance = target.as_far_as if target else 1
        return sum(self._worth_of(option, who, distance) or 0 for who in struck)

    def _worth_of(
        self, option: Option, who: int, distance: int, is_hostile: bool = False
    ) -> float | None:
        """Return the worth of an area's striking one character, or None for one of neither side."""
        enemy = self._enemies.get(who)
        other = enemy or self._friends.get(who)
        if other is None:
            return None
        figure = other.form if enemy else other.patient
        prospect = self._repertoire.shared_prospect(option, self._own.form, figure, distance)
        if prospect is None:
            return 0
        if enemy:
            return self._stakes.for_enemy(prospect.target, other)
        if (
            option.has_shape
            and (is_hostile or prospect.target.wounds)
            and prospect.target.may_hinder
        ):
            return -math.inf  # by how much does not matter, and is slow to find
        return self._stakes.for_friend(prospect.target, other)

    def _best_place(self, option: Option, is_hostile: bool) -> tuple[Other, float] | None:
        if (key := (option, is_hostile)) not in self._places:
            attempt = self._repertoire.attempt(option.choice, self._own.sheet, None)
            worth_of = partial(self._worth_of, option, distance=1, is_hostile=is_hostile)
            self._places[key] = self._outlook.best_place(attempt, worth_of)
        return self._places[key]

    def _consider(
        self,
        worth: float,
        option: Option,
        prospect: Prospect,
        price: Price | None,
        target: Other | None,
        other: Profile,
        purpose: Purpose,
    ) -> None:
        price = price or self._price(option, target, other)
        if price is None or (self._but_free and not price.share):
            return
        if prospect.uses_up:
            worth *= _THRIFT
        worth /= self._judgement.share_of_turn(price, prospect, self._own.form, self._stakes.foe)
        if worth > self._to_beat:
            aimed = None if option.is_burst else target
            self._keep(_Candidate(worth, option, price, aimed, purpose, prospect.damage))

    def _price(self, option: Option, target: Other | None, other: Profile) -> Price | None:
        place = Place(target.as_far_as if target else 0, self._outlook.engaged, self._turn)
        if self._repertoire.needs_real_sheets(option):
            sheet = other.sheet if target else None
            return self._repertoire.real_price(option, self._own.sheet, sheet, place)
        figure = other.patient if target else None
        return self._repertoire.price(option, self._own.kit, figure, place)

    def _keep(self, candidate: _Candidate) -> None:
        if candidate.worth > self._to_beat:
            self.best = candidate
            self._to_beat = candidate.worth * (1 + 1e-9)  # a tie goes to the first, and the nearest
