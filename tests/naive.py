"""The slow, obvious twin of every measure: whole tables, plain loops, and no code shared with the package."""

import math

import numpy as np

INF = math.inf


def radius(n, m, window):
    return math.ceil(window * max(n, m) - 1e-9)


def allowed(i, j, n, m, window):
    r = radius(n, m, window)
    return -r - max(0, n - m) <= j - i <= r + max(0, m - n)


def table(n, m, window, diagonal, up, left, first_column=None, first_row=None):
    """Each of `diagonal`, `up` and `left` prices entering cell (i, j) that way."""
    total = [[INF] * (m + 1) for _ in range(n + 1)]
    total[0][0] = 0.0
    for i in range(n if first_column else 0):
        total[i + 1][0] = total[i][0] + first_column[i]
    for j in range(m if first_row else 0):
        total[0][j + 1] = total[0][j] + first_row[j]
    for i in range(n):
        for j in range(m):
            if allowed(i, j, n, m, window):
                total[i + 1][j + 1] = min(
                    total[i][j] + diagonal(i, j), total[i][j + 1] + up(i, j), total[i + 1][j] + left(i, j)
                )
    return total


def warp(n, m, window, cost, penalty=0.0):
    def off_diagonal(i, j):
        return cost(i, j) + penalty

    return table(n, m, window, cost, off_diagonal, off_diagonal)[n][m]


def squared(a, b):
    return sum((p - q) ** 2 for p, q in zip(a, b, strict=True))


def joined(series, describe):
    """One list of features for each point, over all channels."""
    return [[value for features in point for value in features] for point in zip(*map(describe, series), strict=True)]


def points(series):
    return joined(series, lambda channel: [[value] for value in channel])


def around(x, first, length):
    return [x[min(max(k, 0), len(x) - 1)] for k in range(first, first + length)]


def dtw(x, y, window):
    a, b = points(x), points(y)
    return warp(len(a), len(b), window, lambda i, j: squared(a[i], b[j]))


def dtw_path(x, y, window):
    def cost(i, j):
        return (x[i] - y[j]) ** 2

    total, path = table(len(x), len(y), window, cost, cost, cost), [(len(x) - 1, len(y) - 1)]
    while path[-1] != (0, 0):
        i, j = path[-1]
        path.append(min([(i - 1, j - 1), (i - 1, j), (i, j - 1)], key=lambda cell: total[cell[0] + 1][cell[1] + 1]))
    return path[::-1]


def lmp(x, epsilon, length):
    words = []
    for i, centre in enumerate(x):
        s, word = around(x, i - length // 2, length), []
        for j in range(1, length // 2 + 1):
            slope = ((s[2 * j - 2] + s[2 * j - 1]) / 2 - centre) / max(1, abs(j - math.ceil(length / 4)))
            size = 1 if abs(slope) < epsilon else 2 if abs(slope) == epsilon else 3
            word.append(0 if slope == 0 else size if slope > 0 else -size)
        words.append(word)
    return words


def mpdtw(x, y, epsilon, alpha, length, scale, window):
    a, b = points(x), points(y)
    p, q = (joined(series, lambda channel: lmp(channel, epsilon, length)) for series in (x, y))
    return warp(
        len(a), len(b), window, lambda i, j: (1 - alpha) * squared(a[i], b[j]) / scale**2 + alpha * squared(p[i], q[j])
    )


def keogh(x):
    return [((x[i] - x[i - 1]) + (x[i + 1] - x[i - 1]) / 2) / 2 for i in range(1, len(x) - 1)]


def hog1d(w):
    centres, bins = [-math.pi / 2 + (k + 0.5) * math.pi / 8 for k in range(8)], [0.0] * 16
    for k in range(1, len(w) - 1):
        g = (w[k] - w[max(k - 2, 0)]) / 0.2
        angle, half = math.atan(g), 0 if k < len(w) / 2 else 8
        if angle < centres[0] or angle >= centres[-1]:
            bins[half + (0 if angle < 0 else 7)] += abs(g)
        for b in range(7):
            if centres[b] <= angle < centres[b + 1]:
                bins[half + b] += abs(g) * math.cos(angle - centres[b])
                bins[half + b + 1] += abs(g) * math.cos(angle - centres[b + 1])
    return bins


def fifths(w):
    return [w[k : k + 5] for k in range(0, len(w), 5)]


def dwt(w, levels=3):
    if not levels:
        return w
    w = w + w[-1:] * (len(w) % 2)
    pairs = list(zip(w[::2], w[1::2], strict=True))
    return dwt([(a + b) / math.sqrt(2) for a, b in pairs], levels - 1) + [(a - b) / math.sqrt(2) for a, b in pairs]


DESCRIPTORS = {
    "raw": list,
    "paa": lambda w: [sum(part) / len(part) for part in fifths(w)],
    "slope": lambda w: [
        np.polyfit(range(len(part)), np.subtract(part, part[0]), 1)[0] if len(part) > 1 else 0 for part in fifths(w)
    ],
    "dwt": dwt,
    "derivative": keogh,
    "hog1d": hog1d,
}


def shapedtw(x, y, descriptor, length, scale, window):
    def describe(channel):
        channel = [value / scale for value in channel]
        return [DESCRIPTORS[descriptor](around(channel, i - length // 2 + 1, length)) for i in range(len(channel))]

    a, b = joined(x, describe), joined(y, describe)
    return warp(len(a), len(b), window, lambda i, j: math.sqrt(squared(a[i], b[j])))


def ddtw(x, y, window):
    return dtw([keogh(channel) for channel in x], [keogh(channel) for channel in y], window)


def wdtw(x, y, g, window):
    a, b = points(x), points(y)
    middle = max(len(a), len(b)) / 2
    return warp(len(a), len(b), window, lambda i, j: squared(a[i], b[j]) / (1 + math.exp(-g * (abs(i - j) - middle))))


def adtw(x, y, penalty, window):
    a, b = points(x), points(y)
    return warp(len(a), len(b), window, lambda i, j: squared(a[i], b[j]), penalty)


def cosines(x):
    n = len(x)
    rest = [
        math.sqrt(2 / n) * sum((v - x[0]) * math.cos(math.pi * k * (i + 0.5) / n) for i, v in enumerate(x))
        for k in range(1, n)
    ]
    return [math.fsum(x) / math.sqrt(n), *rest]


def dtd(x, y, value, derivative, cosine, window):
    views = (value, list), (derivative, lambda channel: list(np.diff(channel))), (cosine, cosines)
    return sum(weight * math.sqrt(dtw(map(view, x), map(view, y), window)) for weight, view in views) / (
        value + derivative + cosine
    )


def per_channel(function):
    return lambda x, y, **settings: sum(function(a, b, **settings) for a, b in zip(x, y, strict=True))


def msm(x, y, c, window):
    def edit(new, a, b):
        return c if min(a, b) <= new <= max(a, b) else c + min(abs(new - a), abs(new - b))

    return table(
        len(x),
        len(y),
        window,
        lambda i, j: abs(x[i] - y[j]),
        lambda i, j: edit(x[i], x[i - 1], y[j]),
        lambda i, j: edit(y[j], x[i], y[j - 1]),
    )[-1][-1]


def twe(x, y, stiffness, penalty, window):
    a, b, fee = [0, *x], [0, *y], stiffness + penalty

    def match(i, j):
        return abs(a[i + 1] - b[j + 1]) + abs(a[i] - b[j]) + 2 * stiffness * abs(i - j)

    return table(
        len(x), len(y), window, match, lambda i, j: abs(a[i + 1] - a[i]) + fee, lambda i, j: abs(b[j + 1] - b[j]) + fee
    )[-1][-1]


def erp(x, y, gap, window):
    a, b = [abs(v - gap) for v in x], [abs(v - gap) for v in y]
    return table(len(x), len(y), window, lambda i, j: abs(x[i] - y[j]), lambda i, j: a[i], lambda i, j: b[j], a, b)[-1][
        -1
    ]


def lcss(x, y, epsilon, window):
    n, m = len(x), len(y)
    longest = [[0] * (m + 1) for _ in range(n + 1)]
    for i in range(n):
        for j in range(m):
            match = allowed(i, j, n, m, window) and abs(x[i] - y[j]) <= epsilon
            longest[i + 1][j + 1] = max(longest[i][j] + match, longest[i][j + 1], longest[i + 1][j])
    return 1 - longest[n][m] / min(n, m)


def stretched(x, y):
    length = max(len(x), len(y))
    return [list(np.interp(np.linspace(0, len(s) - 1, length), range(len(s)), s)) for s in (x, y)]


def euclidean(x, y):
    return math.sqrt(squared(*stretched(x, y)))


def lbkeogh(x, y, window):
    x, y = stretched(x, y)
    r = radius(len(x), len(x), window)

    def excess(a, b):
        spans = [b[max(0, i - r) : i + r + 1] for i in range(len(b))]
        return math.sqrt(sum(max(v - max(span), min(span) - v, 0) ** 2 for v, span in zip(a, spans, strict=True)))

    return max(excess(x, y), excess(y, x))


def complexity_factor(x, y):
    low, high = sorted(math.sqrt(squared(s[1:], s[:-1])) for s in (x, y))
    return 1.0 if high == 0 else 1e12 if low == 0 else min(high / low, 1e12)


def cid(x, y, window):
    return math.sqrt(dtw([x], [y], window)) * complexity_factor(x, y)


def shape_codes(x):
    values, codes = x + [0.0] * (2 ** math.ceil(math.log2(len(x))) - len(x)), []
    while len(values) > 2:
        values = [(a + b) / 2 for a, b in zip(values[::2], values[1::2], strict=True)]
        kept = [v for k, v in enumerate(values) if k == 0 or v != values[k - 1]]
        keys = [v for k, v in enumerate(kept) if k in (0, len(kept) - 1) or (v > kept[k - 1]) == (v > kept[k + 1])]
        codes.append(0 if len(keys) == 1 else (len(keys) - 1) * (1 if keys[1] > keys[0] else -1))
    return codes[::-1]


def simshape(x, y):
    same = [a == b for a, b in zip(shape_codes(x), shape_codes(y), strict=False)]
    weights = range(len(same), 0, -1)
    return 1 - sum(weight for weight, equal in zip(weights, same, strict=True) if equal) / sum(weights)


def simscl(x, y, window):
    return (1 + simshape(x, y)) * complexity_factor(x, y) * lbkeogh(x, y, window)


def between_summaries(summarise):
    def twin(x, y, **settings):
        first, second = ([each for channel in side for each in summarise(channel, **settings)] for side in (x, y))
        return math.sqrt(squared(first, second))

    twin.__name__ = summarise.__name__
    return twin


def segment_mean(x, point, width, shift):
    start = point + shift * width - width // 2
    return sum(x[min(max(k, 0), len(x) - 1)] - x[0] for k in range(start, start + width)) / width


def quantiles_of(x, parts):
    starts = [k * len(x) // parts for k in range(parts + 1)]
    pieces = [x[starts[k] : max(starts[k + 1], starts[k] + 1)] for k in range(parts)]
    return [each for piece in pieces for each in np.quantile(piece, np.linspace(0, 1, 13))]


def signed_root(value, x):
    return math.copysign(math.sqrt(abs(value)), value) if abs(value) > 1e-9 * (max(x) - min(x)) else 0


@between_summaries
def quantiles(x, parts):
    return quantiles_of(x, parts)


@between_summaries
def slopes(x, parts, scales):
    found = []
    for width in (2**scale for scale in range(scales)):
        means = [[segment_mean(x, point, width, shift) for shift in (-1, 0, 1)] for point in range(len(x))]
        found += quantiles_of([c - b for _, b, c in means], parts)
        found += quantiles_of([c - 2 * b + a for a, b, c in means], parts)
    return [signed_root(each, x) for each in found]


@between_summaries
def spectrum(x, bands):
    n = len(x)
    waves = [sum((v - x[0]) * np.exp(-2j * math.pi * k * t / n) for t, v in enumerate(x)) for k in range(1, n // 2 + 1)]
    power = np.repeat([abs(wave) ** 2 / n for wave in waves] or [0], bands)
    return [signed_root(math.sqrt(each), x) for each in power.reshape(bands, -1).mean(axis=1)]


@between_summaries
def words(x, segment, scales, parts):
    n, tiny, found = len(x), 1e-9 * (max(x) - min(x)), []
    for width in (segment * 2**scale for scale in range(scales)):
        codes, counts = [i * parts // n for i in range(n)], [0] * (256 * parts)
        for shift in -2, -1, 1, 2:
            rises = [segment_mean(x, i, width, shift) - segment_mean(x, i, width, 0) for i in range(n)]
            far = 0.75 * sum(map(abs, rises)) / n + tiny
            codes = [4 * code + 2 * (rise > tiny) + (abs(rise) > far) for code, rise in zip(codes, rises, strict=True)]
        for code in codes:
            counts[code] += 1
        found += [math.sqrt(count / n) for count in counts]
    return found


JOINING_CHANNELS = dtw, mpdtw, shapedtw, ddtw, wdtw, adtw, dtd, quantiles, slopes, spectrum, words
TWINS = {function.__name__: function for function in JOINING_CHANNELS} | {
    function.__name__: per_channel(function)
    for function in (msm, twe, erp, lcss, euclidean, lbkeogh, cid, simshape, simscl)
}


def distance(x, y, measure):
    return TWINS[measure.key()](np.atleast_2d(x).tolist(), np.atleast_2d(y).tolist(), **measure.settings)
