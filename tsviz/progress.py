"""Progress is a callback that gets the share done, from 0 to 1. Whatever it raises cancels the work."""

from collections.abc import Callable, Iterable, Iterator, Sequence

Progress = Callable[[float], object] | None


def span(progress: Progress, start: float, end: float) -> Progress:
    """Progress through a part of the whole."""
    return progress and (lambda share: progress(min(1.0, start + share * (end - start))))


def stages[Item](
    items: Sequence[Item], progress: Progress, weights: Iterable[float] | None = None
) -> Iterator[tuple[Item, Progress]]:
    """Each item with the progress of its own stage."""
    shares = [1.0] * len(items) if weights is None else list(weights)
    total = sum(shares)
    done = 0.0
    for item, share in zip(items, shares, strict=True):
        yield item, span(progress, done / total, (done + share) / total)
        done += share
        if progress:
            progress(min(1.0, done / total))
