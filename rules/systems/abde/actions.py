"""ABDE's Python rules, by the key of the action that the system file leaves without steps."""

from functools import partial

from rules.systems.abde import growth, harm, healing, rolls, training
from rules.systems.abde.attack import AbdeAttack
from rules.systems.abde.spells import Cast
from rules.systems.abde.tables import AFFLICTIONS
from rules.systems.toolkit import SimpleRule

# Each function is named for the key of its action.
_SIMPLE = (
    rolls.test,
    rolls.challenge,
    rolls.check,
    rolls.table,
    harm.fall,
    healing.rest,
    healing.recover,
    growth.random_human,
    growth.award,
)
RULES = {
    **{play.__name__: partial(SimpleRule, play) for play in _SIMPLE},
    **dict.fromkeys(AFFLICTIONS, partial(SimpleRule, harm.suffer)),
    "attack": AbdeAttack,
    "cast": Cast,
    "cast_at": Cast,
    "cast_healing": Cast,
    "race": growth.Race,
    "task": rolls.Task,
    "study": training.Study,
    "cram": training.Cram,
    "train": training.Train,
    "improve": growth.Improve,
}
