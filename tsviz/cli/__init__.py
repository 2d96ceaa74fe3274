"""The command line. Exit codes: 0 done, 1 some cells of a benchmark failed, 2 bad input, 130 interrupted."""

import sys

import click

from tsviz.cli import model_commands, other_commands, serve, study_commands
from tsviz.data.questions import Question, as_flags
from tsviz.errors import InputError
from tsviz.version import __version__


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(__version__, prog_name="tsviz")
def commands() -> None:
    """See and choose time series distances. With no command, start the app."""


for _command in serve.app, *study_commands.COMMANDS, *model_commands.COMMANDS, *other_commands.COMMANDS:
    commands.add_command(_command)


def _command_first(arguments: list[str]) -> list[str]:
    """Options may come before the command, and without one they are the app's. An option's value is no command."""
    parameters = [each for command in commands.commands.values() for each in command.params]
    take_values = {
        flag for each in parameters if isinstance(each, click.Option) and not each.is_flag for flag in each.opts
    }
    for place, word in enumerate(arguments):
        if word in commands.commands and arguments[place - 1] not in take_values:
            return [word, *arguments[:place], *arguments[place + 1 :]]
    return ["app", *arguments]


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or (arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version")):
        arguments = _command_first(arguments)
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
