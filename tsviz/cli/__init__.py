"""The command line. Exit codes: 0 done, 1 some cells of a benchmark failed, 2 bad input, 130 interrupted."""

import io
import sys

import click

from tsviz.cli import model_commands, other_commands, serve, study_commands
from tsviz.data.questions import Question, as_flags
from tsviz.errors import InputError
from tsviz.version import __version__


class _Commands(click.Group):
    """Options may come before the command, and without a command they are the app's."""

    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
            arguments = self._command_first(arguments)
        return super().parse_args(context, arguments)

    def _command_first(self, arguments: list[str]) -> list[str]:
        parameters = [each for command in self.commands.values() for each in command.params]
        options = [each for each in parameters if isinstance(each, click.Option) and not each.is_flag]
        flags_with_values = {flag for each in options for flag in each.opts}
        for place, word in enumerate(arguments):
            is_a_value = arguments[place - 1] in flags_with_values
            if word in self.commands and not is_a_value:
                return [word, *arguments[:place], *arguments[place + 1 :]]
        return ["app", *arguments]


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="tsviz")
def commands() -> None:
    """See and choose time series distances. With no command, start the app."""


for _command in serve.app, *study_commands.COMMANDS, *model_commands.COMMANDS, *other_commands.COMMANDS:
    commands.add_command(_command)


def main(arguments: list[str] | None = None) -> None:
    """Without `arguments`, click reads the command line itself, and expands wildcards where Windows' shell does not."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # on Windows a pipe is in cp1252, which has no Greek and no minus sign
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        sys.exit(commands.main(arguments, "tsviz", standalone_mode=False))
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except InputError as error:
        click.echo(f"Error: {error.worded(as_flags) if isinstance(error, Question) else error}", err=True)
        sys.exit(2)
    except click.Abort:
        click.echo("Interrupted.", err=True)
        sys.exit(130)
