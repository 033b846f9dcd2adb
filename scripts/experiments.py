"""Regenerates docs/results.md and its plots. The prose is in results.template.md.

The page states verdicts, so each is checked here: if a figure stops bearing one out, this fails.
"""

import argparse
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import baselines
import damage as held_out
import matplotlib.pyplot as plt
import numpy as np
import sparsefield as sf
import tones
from common import ROOT, markdown
from matplotlib.figure import Figure
from numpy.typing import NDArray

PHOTOS = sf.read_images(ROOT / "images")
DRAWINGS = sf.read_images(ROOT / "samples/drawings")
SEVENS = [PHOTOS, sf.read_images(ROOT / "samples/letters")[:7], DRAWINGS[:7]]
RULES = {"hebb": "Hebb alone", "paper": "paper's rule", "learned": "learned wiring"}
PAPER_MAPS = {links: ROOT / f"topologies/near-far-{links}.sft" for links in (7, 16)}
Fills = dict[str, object]


def require(holds: object, verdict: str) -> None:
    if not holds:
        raise SystemExit(f"The figures no longer show that {verdict}. Rewrite the template.")


def percent(share: float) -> str:
    return np.format_float_positional(100 * share, 2, fractional=False, trim="-") + "%"


def panels(rows: int, columns: int) -> tuple[Figure, list[Any]]:
    figure, axes = plt.subplots(rows, columns, figsize=(10, 3.4 * rows), layout="constrained", squeeze=False)
    return figure, list(axes.flat)


def save(figure: Figure, name: str) -> None:
    figure.savefig(ROOT / f"docs/plots/{name}.png", dpi=90)


def capacity() -> Fills:
    figure, axes = panels(1, 2)
    links, rows, found = [7, 16, 40], [], {}
    for axis, (name, images) in zip(axes, [("random patterns", None), ("drawings", DRAWINGS)], strict=True):
        for rule, label in RULES.items():
            table = found[name, rule] = sf.capacity(images, links=links, rule=rule)
            axis.plot(links, table.column("exact_images"), "o-", label=label)
            rows.append([name, label, *(f"{row['exact_images']} ({row['images']})" for row in table)])
        axis.set(title=name, xlabel="links per neuron", ylabel="images recalled exactly", xticks=links)
    axes[0].legend()
    save(figure, "capacity")
    for name in "random patterns", "drawings":
        hebb, paper, learned = (found[name, rule].column("images") for rule in RULES)
        require(
            paper[0] < 7 and (hebb <= paper).all() and hebb[-1] < paper[-1] and (learned > 4 * paper).all(),
            "the rules rank as stated",
        )
    density = [
        [
            RULES[rule],
            *(f"{row['per_link']:.2f}, {row['per_bit']:.2f}" for row in found["random patterns", rule]),
        ]
        for rule in RULES
    ]
    header = [f"{count} links" for count in links]
    return {
        "capacity": markdown(["Images", "Rule", *header], rows),
        "drawings": len(DRAWINGS),
        "density": markdown(["Rule", *header], density),
    }


def link_length() -> Fills:
    figure, (axis,) = panels(1, 1)
    lengths, found = [4, 6, 8, 12, 16, 24, 32, 48, 90], {}
    for links in 9, 15:
        surveys = (sf.capacity(links=links, shape=(64, 64), max_length=length) for length in lengths)
        found[links] = [survey.rows[0]["exact_images"] for survey in surveys]
        axis.semilogx(lengths, found[links], "o-", label=f"{links} links")
    axis.set(xlabel="longest link (pixels)", ylabel="images recalled exactly", ylim=(0, None))
    axis.set_xticks(lengths, map(str, lengths))
    axis.minorticks_off()
    axis.legend()
    save(figure, "length")
    short, free = found[9][lengths.index(16)], found[9][-1]
    require(found[9][0] < short and 2 * short > free, "short links keep most of the capacity")
    return {"short_capacity": short, "free_capacity": free}


def one_sided() -> Fills:
    measured = held_out.measure()
    require(all(min(shares[:4]) >= 0.95 for _, shares in measured.values()), "one-sided damage is undone")
    return {"one_sided": held_out.table(measured)}


def convergence() -> Fills:
    figure, axes = panels(1, 2)
    curves = {}
    for axis, (links, topology) in zip(axes, PAPER_MAPS.items(), strict=True):
        for start, label in (True, "Hebbian start"), (False, "zero start"):
            report = sf.train(PHOTOS, topology=topology, hebbian_start=start).report
            assert report is not None
            curves[links, start] = curve = report["error_by_epoch"]
            axis.semilogy(100 * np.array(curve), "-" if start else "--", label=label)
        axis.axhspan(0.01, 0.1, color="0.9", label="the paper's range")
        axis.set(
            title=f"seven photos, {links} links",
            xlabel="epoch",
            ylabel="unstable pixels (%)",
            ylim=(0.004, 60),
        )
    axes[0].legend()
    save(figure, "epochs")
    require(
        curves[7, True][-1] > 0.001 > curves[16, True][-1], "16 links reach the paper's range and 7 do not"
    )
    require(
        all(abs(curves[links, True][-1] / curves[links, False][-1] - 1) < 0.2 for links in PAPER_MAPS),
        "both starts end alike",
    )
    ends = {f"unstable_{links}": percent(curves[links, True][-1]) for links in PAPER_MAPS}
    return {**ends, "hebb_start": percent(curves[16, True][0]), "zero_start": percent(curves[16, False][0])}


def damage() -> Fills:
    learned = sf.train(PHOTOS)
    networks: dict[str, tuple[sf.Network, bool]] = {
        "paper's rule, 7 links": (sf.train(PHOTOS, topology=PAPER_MAPS[7]), False),
        "paper's rule, 16 links": (sf.train(PHOTOS, topology=PAPER_MAPS[16]), False),
        "learned, 7 links": (learned, False),
        "learned, aligned": (learned, True),
    }
    ranges: dict[str, tuple[str, list[float]]] = {
        "flip": ("share of pixels flipped", [0, 0.1, 0.2, 0.3, 0.35, 0.4, 0.45]),
        "cluster": ("share of the area in a cluster", [0, 0.1, 0.3, 0.5, 0.7]),
        "shift": ("shift along both axes (pixels)", [0, 1, 2, 3, 5, 8, 12]),
        "rotate": ("rotation (degrees)", [0, 2, 5, 10, 15, 20]),
    }
    figure, axes = panels(2, 2)
    errors = {}
    for axis, (kind, (label, levels)) in zip(axes, ranges.items(), strict=True):
        for name, (network, align) in networks.items():
            if not align or kind in ("shift", "rotate"):
                settings: dict[str, Any] = {kind: levels, "align": align, "trials": 4 if align else 30}
                table = sf.evaluate(network, PHOTOS, **settings)
                errors[name, kind] = dict(zip(levels, table.column("pixel_error"), strict=True))
                axis.plot(levels, 100 * table.column("pixel_error"), "o--" if align else "o-", label=name)
                axis.fill_between(
                    levels, 100 * table.column("error_low"), 100 * table.column("error_high"), alpha=0.2
                )
        axis.set(xlabel=label, ylabel="wrong pixels after recall (%)")
    axes[2].legend()
    save(figure, "damage")
    gallery(networks)
    paper = {kind: errors["paper's rule, 7 links", kind] for kind in ranges}
    require(
        0.01 < paper["flip"][0.2] < 0.1 and paper["shift"][5] > 0.05,
        "seven fixed links clean noise roughly, and not shifts",
    )
    require(errors["learned, 7 links", "flip"][0.4] < 0.001, "learned wiring survives 40% flips")
    require(
        not any(error for kind in ("shift", "rotate") for error in errors["learned, aligned", kind].values()),
        "alignment is exact",
    )
    return {
        "paper_flip": percent(paper["flip"][0.2]),
        "paper_shift": percent(paper["shift"][5]),
        "paper_rotate": percent(paper["rotate"][10]),
    }


def gallery(networks: dict[str, tuple[sf.Network, bool]]) -> None:
    cues = {
        "30% flips": sf.degrade(PHOTOS[5], flip=0.3),
        "30% cluster": sf.degrade(PHOTOS[0], cluster=0.3),
        "shift 8, 8": sf.degrade(PHOTOS[2], shift=(8, 8)),
        "rotate 15°": sf.degrade(PHOTOS[4], rotate=15),
    }
    figure, axes = plt.subplots(len(cues), 1 + len(networks), figsize=(10, 8), layout="constrained")
    for row, (label, cue) in zip(axes, cues.items(), strict=True):
        for axis, image in zip(
            row,
            [cue, *(network.recall(cue, align=align).images for network, align in networks.values())],
            strict=True,
        ):
            axis.imshow(image, cmap="gray_r")
            axis.set(xticks=[], yticks=[])
        row[0].set_ylabel(label)
    for axis, name in zip(axes[0], ["cue", *networks], strict=True):
        axis.set_title(name, fontsize=11)
    save(figure, "cues")


HARMS = ["20% flips", "40% flips", "30% cluster", "shift 3", "rotate 5°"]


def suffering(**wiring: Any) -> NDArray[np.float64]:
    """The pixel error under each of HARMS with the paper's rule, as a mean over three sets."""
    topology = sf.topology(**wiring)
    tables = (
        sf.evaluate(
            sf.train(images, topology=topology),
            images,
            flip=[0.2, 0.4],
            cluster=0.3,
            shift=3,
            rotate=5,
            trials=10,
        )
        for images in SEVENS
    )
    return np.asarray(np.mean([table.column("pixel_error") for table in tables], axis=0))


def error_lines(axis: Any, xs: Iterable[float], errors: list[NDArray[np.float64]], **labels: str) -> None:
    axis.semilogy(list(xs), np.maximum(100 * np.array(errors), 1e-3), "o-", label=HARMS)
    axis.set(ylabel="wrong pixels (%)", **labels)


def wiring() -> Fills:
    figure, axes = panels(2, 3)
    by_near = {}
    for axis, (links, nears) in zip(
        axes, {7: range(8), 16: range(0, 17, 2), 40: (0, 3, 6, 9, 14, 20, 30, 40)}.items(), strict=False
    ):
        by_near[links] = errors = {near: suffering(links=links, near=near) for near in nears}
        error_lines(axis, nears, list(errors.values()), title=f"near-far, {links} links", xlabel="near links")
    radii, shares = (2, 4, 8, 16, 32), (0, 0.25, 0.5, 0.75, 1)
    gaussian = [suffering(family="gaussian", radius=radius) for radius in radii]
    error_lines(axes[3], radii, gaussian, title="gaussian, 16 links", xlabel="deviation (pixels)")
    boosted, boosted_far = ([suffering(near=near, reciprocity=share) for share in shares] for near in (6, 0))
    error_lines(axes[4], shares, boosted, title="16 links, 6 near", xlabel="reciprocity")
    error_lines(axes[5], shares, boosted_far, title="16 links, uniform", xlabel="reciprocity")
    figure.legend(axes[0].lines, HARMS, loc="outside upper center", ncols=len(HARMS))
    save(figure, "wiring")

    best = {
        links: np.array(list(errors))[np.argmin(list(errors.values()), axis=0)]
        for links, errors in by_near.items()
    }
    require(all(nears[0] >= nears[2:].max() for nears in best.values()), "flips want the most near links")
    require(
        (by_near[16][6] < by_near[16][0]).all() and (by_near[16][6] < np.min(gaussian, axis=0)).all(),
        "near-far beats the other families",
    )
    require(
        (boosted[0] < boosted[2]).all() and boosted_far[2][0] < boosted_far[0][0],
        "reciprocity helps only uniform wiring",
    )
    rows = {
        "near-far, 6 near": boosted[0],
        "the same, reciprocity 0.5": boosted[2],
        "uniform": boosted_far[0],
        "uniform, reciprocity 0.5": boosted_far[2],
        "gaussian, best deviation for each": np.min(gaussian, axis=0),
    }
    return {
        "best_near": markdown(
            ["Best number of near links", *HARMS], ([f"of {links}", *nears] for links, nears in best.items())
        ),
        "families": markdown(
            ["Wrong pixels, 16 links", *HARMS],
            ([name, *map(percent, errors)] for name, errors in rows.items()),
        ),
    }


def dense() -> Fills:
    figure, axes = panels(1, 2)
    loads, limits = np.arange(6, 23) / 100, {}
    for side in 32, 64:
        errors = []
        for load in loads:
            patterns = sf.random_patterns(round(load * side**2), (side, side))
            errors.append(
                sf.evaluate(sf.DenseMemory(patterns), patterns[:60], flip=0, trials=1).rows[0]["pixel_error"]
            )
        limits[side] = loads[np.argmax(np.array(errors) > 0.016) - 1]
        axes[0].plot(loads, 100 * np.array(errors), "o-", label=f"N = {side**2}")
    axes[0].axvline(0.14, color="0.5", linestyle=":", label="0.14")
    axes[0].set(title="capacity", xlabel="patterns per neuron", ylabel="wrong pixels (%)")

    failed, at_half = [0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9], {}
    for label, count in ("2 patterns", 2), ("0.02 N", 20), ("0.05 N", 51), ("0.10 N", 102):
        patterns = sf.random_patterns(count, (32, 32))
        exact = sf.evaluate(sf.DenseMemory(patterns), patterns, failed=failed).column("exact_share")
        at_half[count] = exact[failed.index(0.5)]
        axes[1].plot(failed, 100 * exact, "o-", label=label)
    axes[1].set(
        title="failed neurons, N = 1024", xlabel="share of neurons failed", ylabel="exact recalls (%)"
    )
    axes[0].legend()
    axes[1].legend(loc="center left", bbox_to_anchor=(1, 0.5))
    save(figure, "dense")
    require(all(0.13 <= limit <= 0.15 for limit in limits.values()), "dense capacity is near 0.14 N")
    require(at_half[20] > 0.98 and at_half[102] < 0.05, "half the neurons may fail at light load only")
    return {
        "dense_limit": f"{limits[64]:.2f}",
        "half_light": f"{at_half[20]:.0%}",
        "half_medium": f"{at_half[51]:.0%}",
        "half_heavy": f"{at_half[102]:.0%}",
        "dense_photos": sf.evaluate(sf.DenseMemory(PHOTOS), PHOTOS, flip=0, trials=1).rows[0]["right"],
    }


def sparse_failures() -> Fills:
    errors = {}
    for links in 7, 40:
        memory = sf.train(PHOTOS, links)
        tables = (sf.evaluate(memory, failed=0.5, ties=ties) for ties in ("dark", "keep"))
        errors[links] = [table.rows[0]["pixel_error"] for table in tables]
    require(errors[7][1] < errors[7][0] / 3, "ties cause most of the error with failed neurons")
    rows = ([f"{links} links", *map(percent, pair)] for links, pair in errors.items())
    return {"sparse_failures": markdown(["Wrong pixels", "Ties go dark", "Ties keep their state"], rows)}


def other_rules() -> Fills:
    measured = baselines.measure()
    for _, counts in measured.values():
        require(
            all(np.greater_equal(counts["modern"][:2], held[:2]).all() for held in counts.values()),
            "the modern rule wins",
        )
        require(
            np.greater(counts["pseudo-inverse"][:2], counts["learned wiring"]).all(),
            "the pseudo-inverse holds more than learned wiring",
        )
    random = measured["random patterns"][1]
    require(np.greater(random["Hebb"][:2], random["learned wiring"]).all(), "Hebb wins on random patterns")
    drawn = measured["drawings"][1]
    require(
        all(np.greater(drawn["learned wiring"], drawn[rule][:2]).all() for rule in ("Hebb", "Storkey")),
        "learned wiring beats Hebb and Storkey on drawings",
    )
    return {"baselines": baselines.table(measured), "baseline_patterns": baselines.MOST_PATTERNS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help=tones.DATA)
    data = parser.parse_args().data
    warnings.simplefilter("ignore", sf.StorageWarning)
    plt.rcParams.update(
        {
            "axes.prop_cycle": "cycler(color=['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00'])",
            "axes.grid": True,
            "grid.alpha": 0.3,
        }
    )
    (ROOT / "docs/plots").mkdir(exist_ok=True)
    fills = one_sided() | convergence() | damage() | wiring() | dense() | link_length() | capacity()
    fills |= sparse_failures() | other_rules() | {"tones": tones.table(data)}
    template = Path(__file__).with_name("results.template.md").read_text(encoding="utf-8")
    (ROOT / "docs/results.md").write_text(template.format(**fills), encoding="utf-8")


if __name__ == "__main__":
    main()
