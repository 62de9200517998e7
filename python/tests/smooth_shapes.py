"""Smooth shapes of known permeability, and scans of them: the figures of docs/uncertainty.md.

smooth_shapes.py references PROGRAM            solves every shape finely, for smooth_shapes.csv
smooth_shapes.py count PROGRAM [--calibration] counts the scans whose range holds the smooth k
smooth_shapes.py sides PROGRAM                 compares narrow samples with much wider ones
"""

import argparse
import csv
import json
import os
import subprocess
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

SIDE = 96  # Every shape fills a cube of this side, in its own units.
FINE = 384  # A scan is the mean over blocks of so many points along each side.
PORE, SOLID = 70, 190
BLUR, NOISE = 0.7, 0.1  # They are in voxels, and as a share of the contrast.
REFERENCES = Path(__file__).with_name("smooth_shapes.csv")
KINDS = ("spheres", "fibres", "field", "flakes", "foam", "mat", "grains", "rough")
CALIBRATION = [f"{kind}-{seed}" for seed in (1, 2) for kind in KINDS]
COUNTED = [f"{kind}-{seed}" for seed in (11, 12, 13) for kind in KINDS]
# These two are in the public data, with a k that was found by another method.
PUBLISHED = {"smooth_spheres": 0.0532, "smooth_fibres": 4.493}
VOXELS = (128, 96, 64, 48)
SCANS = ("mask", "grey", "blurred", "noisy", "both")


def _paint(solid, centre, quadric, reach, around=None):
    """Fills x·quadric·x < 1 about `centre`, within `reach` of `around`."""
    spacing = SIDE / solid.shape[2]
    around = centre if around is None else around
    lows = np.maximum(np.floor((around - reach) / spacing), 0).astype(int)
    highs = np.minimum(np.ceil((around + reach) / spacing), solid.shape[::-1]).astype(int)
    if (highs <= lows).any():
        return
    x, y, z = (
        ((np.arange(lows[i], highs[i]) + 0.5) * spacing - centre[i]).astype(np.float32)
        for i in range(3)
    )
    q, y, z = quadric.astype(np.float32), y[:, None], z[:, None, None]
    level = (q[0, 0] * x + 2 * q[0, 1] * y) * x + q[1, 1] * y * y
    level = level + z * (2 * q[0, 2] * x + 2 * q[1, 2] * y)
    solid[lows[2] : highs[2], lows[1] : highs[1], lows[0] : highs[0]] |= level < 1 - q[2, 2] * z * z


def _paint_rod(solid, centre, direction, radius):
    quadric = (np.eye(3) - np.outer(direction, direction)) / radius**2
    length = 2 * SIDE * max(solid.shape) / solid.shape[2]
    for along in np.arange(-length, length, 2 * radius):
        _paint(solid, centre, quadric, 1.5 * radius, centre + along * direction)


def _direction(random, squash=(1, 1, 1)):
    vector = random.normal(size=3) * squash
    return vector / np.linalg.norm(vector)


def _bodies(solid, box, random, porosity, radii, flatness=1.0):
    """Overlapping spheroids, whose number would give the porosity on average."""
    volume = 4 / 3 * np.pi * flatness * np.mean(np.linspace(*radii) ** 3)
    padded = box + 2 * radii[1]
    for _ in range(round(-np.log(porosity) * padded.prod() / volume)):
        radius, normal = random.uniform(*radii), _direction(random, (0.5, 1, 0.5))
        quadric = (np.eye(3) + (flatness**-2 - 1) * np.outer(normal, normal)) / radius**2
        _paint(solid, random.random(3) * padded - radii[1], quadric, radius)


def _rods(solid, box, random, porosity, radius, squash):
    """Endless rods, spread evenly over the sphere around the box."""
    reach = np.linalg.norm(box) / 2 + radius
    for _ in range(round(-np.log(porosity) * (reach / radius) ** 2)):
        direction = _direction(random, squash)
        aside = np.cross(direction, _direction(random))
        aside *= reach * np.sqrt(random.random()) / np.linalg.norm(aside)
        _paint_rod(solid, box / 2 + aside, direction, radius)


def _field(solid, random, level, wavelengths):
    """A sum of waves, which is nearly a Gaussian random field, above a level."""
    waves = np.array([_direction(random) / random.uniform(*wavelengths) for _ in range(200)])
    spacing = SIDE / solid.shape[2]
    x, y, z = (
        np.exp(2j * np.pi * np.outer((np.arange(n) + 0.5) * spacing, waves[:, i])).astype("c8")
        for i, n in enumerate(solid.shape[::-1])
    )
    x *= np.exp(2j * np.pi * random.random(len(waves))).astype("c8")
    for index, layer in enumerate(z):
        solid[index] = ((y * layer) @ x.T).real > level * np.sqrt(len(waves) / 2)


def _published(solid, name):
    path = Path(os.environ["VOXFLOW_DATA"]) / "reference" / f"{name}.csv"
    for row in np.loadtxt(path, delimiter=",", skiprows=1):
        if row[3:6].any():
            _paint_rod(solid, row[:3], row[3:6], row[6])
        else:
            _paint(solid, row[:3], np.eye(3) / row[6] ** 2, row[6])


def shape(name, points, widths=1):
    """Returns the solid at so many points along x, indexed [z, y, x]. It may be wider than long."""
    solid = np.zeros((widths * points, widths * points, points), bool)
    box = SIDE * np.array([1.0, widths, widths])
    if name in PUBLISHED:
        _published(solid, name)
        return solid
    kind, seed = name.split("-")
    random = np.random.default_rng([KINDS.index(kind), int(seed)])
    pick = random.uniform
    if kind == "spheres":
        _bodies(solid, box, random, pick(0.17, 0.35), (pick(7, 11),) * 2)
    elif kind == "grains":
        _bodies(solid, box, random, pick(0.2, 0.45), (4, pick(10, 14)))
    elif kind == "flakes":
        _bodies(solid, box, random, pick(0.3, 0.6), (9, 15), flatness=pick(0.25, 0.45))
    elif kind == "foam":
        _bodies(solid, box, random, pick(0.25, 0.5), (7, pick(9, 13)))
        np.logical_not(solid, out=solid)
    elif kind in ("fibres", "mat"):
        squash = (1, 1, 1) if kind == "fibres" else np.roll((0.15, 1, 1), int(seed))
        _rods(solid, box, random, pick(0.55, 0.88), pick(2.2, 4.5), squash)
    else:
        _field(solid, random, pick(-0.7, 0.1), (18, 36) if kind == "field" else (10, 50))
    return solid


def solid_shares(solid, voxels):
    factor = solid.shape[2] // voxels
    sums = solid.view(np.uint8)
    for axis in range(3):
        sums = np.add.reduceat(sums, range(0, sums.shape[axis], factor), axis, dtype=np.uint16)
    return sums / factor**3


def scan(share, kind):
    """Returns a mask in which 0 is pore, or a grey image with dark pores."""
    random = np.random.default_rng(len(share))
    if kind == "mask":  # A voxel that is exactly half solid goes either way.
        return (share + random.uniform(-1e-6, 1e-6, share.shape) > 0.5).astype(np.uint8)
    weights = np.exp(-(np.arange(-3, 4) ** 2) / (2 * BLUR**2))
    for _ in range(3 * (kind in ("blurred", "both"))):
        padded = np.pad(share, ((3, 3), (0, 0), (0, 0)), "symmetric")
        share = sum(w * padded[i : i + len(share)] for i, w in enumerate(weights / weights.sum()))
        share = share.transpose(1, 2, 0)
    if kind in ("noisy", "both"):
        share = share + NOISE * random.normal(size=share.shape)
    grey = np.rint(PORE + (SOLID - PORE) * share).clip(0, 255)
    return np.ascontiguousarray(grey, np.uint8)


def solve_all(program, images, *words):
    """Returns the JSON of each image's flow along x, or None where it shows no threshold."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [f"{folder}/{number}.npy" for number in range(len(images))]
        for path, image in zip(paths, images, strict=True):
            np.save(path, image)
        command = [program, "perm", *paths, "--batch", "--axis", "x", "--json", "--quiet", *words]
        done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout, done.stderr
    results = json.loads(done.stdout)["results"]
    assert all("only one peak" in r["problem"] for r in results if r["problem"]), done.stderr
    return [None if result["problem"] else result["axes"]["x"] for result in results]


def solve(program, image, *words):
    return solve_all(program, [image], *words)[0]


def smooth_k(name):
    if name in PUBLISHED:
        return PUBLISHED[name]
    with REFERENCES.open() as file:
        return next(float(row["k"]) for row in csv.DictReader(file) if row["shape"] == name)


def reference(program, name):
    """The error of a staircase is of first order, so two fine grids give the limit."""
    finest = 576 if "spheres" in name or "grains" in name else 384
    sizes = (finest // 2, finest)
    flows = solve_all(program, [shape(name, n).view(np.uint8) for n in sizes], "--pore", "0")
    coarse, fine = (x["k_voxel2"] * (SIDE / n) ** 2 for x, n in zip(flows, sizes, strict=True))
    return f"{name},{2 * fine - coarse:.4g},{fine:.4g},{finest}"


def judge(name, voxels, kind, x):
    """Returns the range without the sides' part and the smooth k, as factors of the scan's k."""
    row = {"shape": name, "voxels": voxels, "scan": kind}
    if x is None:
        return row | {"refused": True}
    smooth, k = smooth_k(name) * (voxels / SIDE) ** 2, x["k_voxel2"]
    sides = [factor or 1 for factor in x["uncertainty_factors"]["sides"]]
    low, high = x["k_low_voxel2"] / sides[0], x["k_high_voxel2"] / sides[1]
    row |= {"holds": low <= smooth <= high, "throat": x["throat_width_voxels"] or 0}
    if k > 0:
        row |= {"low": low / k, "high": high / k, "smooth": smooth / k}
    return row | {"factors": x["uncertainty_factors"]}


def judge_scans(program, name, sizes=VOXELS, kinds=SCANS):
    solid, rows = shape(name, FINE), []
    shares = [solid_shares(solid, voxels) for voxels in sizes]
    for pore in ("0", "dark"):
        cases = [(s, kind) for s in shares for kind in kinds if (kind == "mask") == (pore == "0")]
        images = [scan(share, kind) for share, kind in cases]
        flows = solve_all(program, images, "--pore", pore, "--uncertainty") if images else []
        rows += [judge(name, len(s), kind, x) for (s, kind), x in zip(cases, flows, strict=True)]
    return rows


def summarise(rows):
    print("| Scan | Scans | Refused | In range | Median range |")
    for kind in SCANS:
        own = [row for row in rows if row["scan"] == kind]
        low, high = np.median([(row["low"], row["high"]) for row in own if "low" in row], axis=0)
        cells = [kind, len(own), sum("refused" in row for row in own)]
        cells += [sum(row.get("holds", False) for row in own)]
        print("|", " | ".join(map(str, cells)), f"| {low - 1:+.0%} to {high - 1:+.0%} |")
    sharp = [row for row in rows if row["scan"] in ("mask", "grey") and row["throat"] >= 5]
    for name, is_foam in (("foams", True), ("the others", False)):
        own = [row for row in sharp if row["shape"].startswith("foam") == is_foam]
        low, high = min(row["low"] for row in own), max(row["high"] for row in own)
        print(f"{len(own)} sharp scans of {name} with wide throats: {low - 1:+.0%} {high - 1:+.0%}")


def compare_with_wider(program, name, voxels=64, widths=4):
    """Returns k of the wide sample over that of its middle, and the sides' factors of that."""
    wide = shape(name, voxels, widths).view(np.uint8)
    first = (widths - 1) * voxels // 2
    middle = wide[first : first + voxels, first : first + voxels]
    x = solve(program, middle, "--pore", "0", "--uncertainty")
    k = solve(program, wide, "--pore", "0", "--sides", "slip")["k_voxel2"]
    return k / x["k_voxel2"], *x["uncertainty_factors"]["sides"]


def main():
    tasks = {"references": reference, "count": judge_scans, "sides": compare_with_wider}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("task", choices=tasks)
    parser.add_argument("program")
    parser.add_argument("--calibration", action="store_true", help="use the calibration's shapes")
    parser.add_argument("--log", type=argparse.FileType("w"), default=os.devnull, help="each scan")
    parser.add_argument("--workers", type=int, default=1, help="shapes to work on at once")
    given = parser.parse_args()
    names = CALIBRATION if given.calibration else COUNTED
    if given.task == "references":
        names = [*PUBLISHED, *CALIBRATION, *COUNTED]
    elif given.task == "count" and not given.calibration:
        names = [*PUBLISHED, *COUNTED]
    with ProcessPoolExecutor(given.workers) as pool:
        found = pool.map(tasks[given.task], [given.program] * len(names), names)
        if given.task == "references":
            print("shape,k,k_finest,finest")
            for line in found:
                print(line, flush=True)
        elif given.task == "sides":
            for name, (wider, low, high) in zip(names, found, strict=True):
                print(f"{name}: {wider:.2f} in {low:.2f} to {high:.2f}", low <= wider <= high)
        else:
            rows = []
            for own in found:
                print(*map(json.dumps, own), sep="\n", file=given.log, flush=True)
                rows += own
            summarise(rows)


if __name__ == "__main__":
    main()
