import pytest

from ui.startup.roomy_stack import with_roomy_stack

resource = pytest.importorskip("resource", reason="Python cannot count page faults on Windows")


def calls_at(depth):
    """Make a hundred calls at each depth down to this one."""
    if depth:
        for _ in range(100):
            calls_at(0)
        calls_at(depth - 1)


def test_no_call_asks_the_system_for_memory_again_and_again():
    def page_faults():
        before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
        calls_at(700)
        return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before

    assert with_roomy_stack(page_faults) < 100
