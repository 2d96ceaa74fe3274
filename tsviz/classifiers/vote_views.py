"""The views that `Vote` weighs."""

from tsviz.compute.views import MOST_FEATURES, View, slopes_for, word_scales
from tsviz.measures import DTW, MPDTW, MSM, Euclidean, Quantiles, ShapeDTW, Spectrum, Words

_FINE, _COARSE, _COARSEST = 256, 96, 64  # points for the elastic views, whose time goes with the square


def pool(length: int) -> list[View]:
    """The views for series of about this length. They were chosen by cross-validation inside training splits."""
    fine, coarse, coarsest = (max(1, length / points) for points in (_FINE, _COARSE, _COARSEST))
    scales = word_scales(length)
    small = (scales + 1) // 2
    short_words = Words(1, small)
    long_words = Words(2**small, scales - small) if scales > 1 else Words(1, 1)
    slopes = [slopes_for(length, parts) for parts in (1, 4)]
    summaries = [
        *(View(words, changes) for words in (short_words, long_words) for changes in (0, 1)),
        View(Words(1, 1)),
        View(Words(1, scales, parts=4)),
        View(Spectrum(min(MOST_FEATURES, max(1, length // 2)))),
        *(View(each, standardised=True) for each in (*slopes, Quantiles(4), Spectrum(32), Euclidean())),
        View(Euclidean(), changes=1, standardised=True),
        View(Quantiles(4), changes=2, standardised=True),
    ]
    elastic = [
        View(DTW(), shrink=fine),
        View(MPDTW(0.045, 0.22, 22, window=0.25), shrink=fine),
        View(MPDTW(0.045, 0.22, 44, window=0.05), shrink=fine),
        View(MPDTW(0.08, 0.22, 22, window=0.25), shrink=coarse),
        View(ShapeDTW("slope", 10, window=0.1), shrink=fine),
        View(ShapeDTW("hog1d", 16, window=0.15), shrink=coarse),
        View(MSM(0.1, window=0.15), shrink=fine),
        View(MSM(0.3, window=0.15), changes=1, shrink=fine),
        View(MSM(0.3, window=0.3), changes=1, shrink=coarse),
        View(MSM(0.3, window=0.2), changes=2, shrink=coarsest),
    ]
    # The summaries come last, since the threads of their linear algebra keep the cores busy for a while afterwards.
    return list(dict.fromkeys([*elastic, *summaries]))
