"""Commands follow the questions that enable them."""

from random import Random

from PySide6.QtWidgets import QWidget

from ui.kit.commands import Command, Commands


def test_commands_that_share_a_question_follow_it_whenever_they_were_added(qapp):
    rng = Random(1)
    window = QWidget()
    commands = Commands(window)
    answers = [False, False]
    questions = [lambda: answers[0], lambda: answers[1]]
    asked_by = {}
    for number in range(60):
        which = rng.randrange(2)
        if rng.random() < 0.3:
            commands.add(Command(str(number), "Command", print, enabled=questions[which]))
            asked_by[str(number)] = which
        else:
            answers[which] = rng.random() < 0.5
        commands.refresh()
        for command_id, question in asked_by.items():
            assert commands[command_id].isEnabled() == answers[question]
