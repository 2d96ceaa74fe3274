import importlib
import os
import platform
import tempfile
import warnings
from importlib.metadata import version

import click

GROUPS = (
    "matrices",
    "float32",
    "searches",
    "studies",
    "vote",
    "clustering",
    "stretches",
    "pairs",
    "pages",
    "drags",
    "memory",
    "loading",
    "interfaces",
)
_PACKAGES = ("aeon", "dtaidistance", "tsdistances", "scipy", "scikit-learn", "pandas", "numba", "streamlit")


@click.command()
@click.argument("groups", nargs=-1, type=click.Choice(GROUPS))
@click.option("--threads", default=2, show_default=True, help="For tsviz and for every peer.")
def main(groups: tuple[str, ...], threads: int) -> None:
    """Print the GROUPS, by default all, as Markdown tables."""
    # Before any library starts its threads.
    for library in "TSVIZ", "OMP_NUM", "RAYON_NUM", "NUMBA_NUM", "OPENBLAS_NUM":
        os.environ[f"{library}_THREADS"] = str(threads)
    warnings.filterwarnings("ignore", module="aeon")
    import llvmlite.binding
    from tabulate import tabulate

    from tsviz.data.archive import on_disk

    processor = os.environ.get("NUMBA_CPU_NAME") or llvmlite.binding.get_host_cpu_name()
    versions = ", ".join(f"{name} {version(name)}" for name in _PACKAGES)
    click.echo(f"{threads} threads, compiled for {processor}; Python {platform.python_version()}, {versions}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in on_disk():  # beside the datasets that the groups make
            os.symlink(on_disk()[name], os.path.join(scratch, name), target_is_directory=True)
        os.environ.update(TSVIZ_CACHE_MB="0", TSVIZ_CACHE_DIR=scratch, TSVIZ_DATA=scratch, TSVIZ_RESULTS=scratch)
        for group in groups or GROUPS:
            rows = []
            for row in importlib.import_module(f"benchmarks.{group}").rows():
                click.echo(" | ".join(row.values()), err=True)
                rows.append(row)
            click.echo(f"\n## {group}\n\n{tabulate(rows, 'keys', 'github', disable_numparse=True)}")


main()
