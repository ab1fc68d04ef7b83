"""Output into pipes and files, whose code page and errors differ on Windows."""

import errno
import io
import subprocess
import sys

import pytest

from ui.cli import streams


@pytest.mark.parametrize(("asked", "written"), [("", "Ёж −3".encode()), ("cp1252", b"?? ?3")])
def test_on_windows_a_pipe_gets_utf_8_unless_another_is_asked_for(monkeypatch, asked, written):
    pipe = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    monkeypatch.setattr(streams, "_IS_WINDOWS", True)
    monkeypatch.setattr(sys, "stdout", pipe)
    monkeypatch.setenv("PYTHONIOENCODING", asked)
    streams.prepare_streams()
    streams.print_output("Ёж −3")
    assert pipe.buffer.getvalue().strip() == written


def test_on_windows_an_invalid_argument_is_a_reader_that_has_left(monkeypatch):
    class Closed(io.StringIO):
        def write(self, text):
            raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(streams, "_IS_WINDOWS", True)
    monkeypatch.setattr(sys, "stdout", Closed())
    with pytest.raises(BrokenPipeError):
        streams.print_output("7")


def test_a_real_pipe_that_is_closed_early_raises_no_error():
    command = [sys.executable, "-m", "ui", "roll", "d6"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
