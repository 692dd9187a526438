"""Compiled shading: soft shadows, glare, engraved faces and translucent dice."""

import math
from typing import Any

import numpy as np

from dicetray_training.scenes.geometry import (
    BONE,
    FAR,
    POLYHEDRON,
    Floats,
    Vec,
    along,
    clamp,
    compiled,
    daylight,
    dot,
    first_hit,
    gradient,
    inward,
    local,
    mix,
    openness,
    outermost,
    outward,
    passes,
    scaled,
    span,
    times,
    trilinear,
    unit,
    vec,
)
from dicetray_training.scenes.polyhedra import DECAL_REACH, FRAMES

LAMPS = 3
STAGE = np.dtype(
    [
        ("lamp_at", "f8", (LAMPS, 3)),
        ("lamp_colour", "f8", (LAMPS, 3)),
        ("lamp_size", "f8", LAMPS),
        ("sky", "f8", 3),
        ("occlusion", "f8"),
        ("windows", "f8"),
        ("shade", "f8", 5),  # a shadow from out of view: its edge (x, y, offset), blur and depth
        ("floor_map", "f8", (2, 3)),
        ("floor_colours", "f8", (4, 3)),  # an offset, and what each channel of the pattern adds
        ("floor_gloss", "f8"),
        ("floor_polish", "f8"),
    ]
)
NOISE = np.random.default_rng(0).random((1, 33, 33, 33), dtype=np.float32)
WHITE = (1.0, 1.0, 1.0)


@compiled
def noise(p: Vec, scale: float) -> float:
    x, y, z = abs(p[0] * scale % 62 - 31), abs(p[1] * scale % 62 - 31), abs(p[2] * scale % 62 - 31)
    return trilinear(NOISE, 0, x, y, z)


@compiled
def texel(image: Any, x: float, y: float, channel: int) -> Vec:
    """Three channels from `channel` on, at fractions of a square image."""
    x, y = clamp(x) * (len(image) - 1.001), clamp(y) * (len(image) - 1.001)
    i, j = int(y), int(x)
    total = (0.0, 0.0, 0.0)
    for a in range(2):
        for b in range(2):
            cell = image[i + a, j + b]
            value = (float(cell[channel]), float(cell[channel + 1]), float(cell[channel + 2]))
            total = along(total, value, (y - i if a else 1 - y + i) * (x - j if b else 1 - x + j))
    return total


@compiled
def floor_colour(stage: Any, floor: Any, point: Vec) -> Vec:
    flat = (point[0], point[1], 1.0)
    x, y = dot(vec(stage.floor_map[0]), flat), dot(vec(stage.floor_map[1]), flat)
    pattern = texel(floor, abs(x % 2 - 1), abs(y % 2 - 1), 0)
    colour = vec(stage.floor_colours[0])
    for channel in range(3):
        colour = along(colour, vec(stage.floor_colours[channel + 1]), pattern[channel] / 255)
    colour = (clamp(colour[0]), clamp(colour[1]), clamp(colour[2]))
    return times(colour, colour)


@compiled
def facet_decal(solid: Any, decals: Floats, p: Vec) -> tuple[Vec, float, Vec, int]:
    """A polyhedron has more faces than decals, so they repeat."""
    shape = solid.shape - POLYHEDRON
    face = outermost(shape, p)[0]
    right, up = vec(FRAMES[shape, face, 1]), vec(FRAMES[shape, face, 2])
    off = along(scaled(p, 1 / solid.half[0]), vec(FRAMES[shape, face, 3]), -1.0)
    u, v = dot(off, right) / DECAL_REACH[shape], dot(off, up) / DECAL_REACH[shape]
    image = decals[solid.look, face % 6]
    cover, a, b = texel(image, 0.5 + u / 2, 0.5 - v / 2, 3)
    return texel(image, 0.5 + u / 2, 0.5 - v / 2, 0), cover, along(scaled(right, a), up, -b), 2


@compiled
def decal(solid: Any, decals: Floats, p: Vec) -> tuple[Vec, float, Vec, int]:
    """The ink, its cover, the engraving's slope and the face's axis at a point of a die."""
    if solid.shape >= POLYHEDRON:
        return facet_decal(solid, decals, p)
    x, y, z = p[0] / solid.half[0], p[1] / solid.half[1], p[2] / solid.half[2]
    if abs(z) >= abs(x) and abs(z) >= abs(y):
        axis, u, v = 2, x, y
    elif abs(y) >= abs(x):
        axis, u, v = 1, z, x
    else:
        axis, u, v = 0, y, z
    behind = p[axis] < 0
    image = decals[solid.look, 2 * axis + int(behind)]
    flip = 1.0 if behind else -1.0
    cover, a, b = texel(image, 0.5 + u / 2, 0.5 + flip * v / 2, 3)
    b *= flip
    slope = (a, b, 0.0) if axis == 2 else (b, 0.0, a) if axis == 1 else (0.0, a, b)
    return texel(image, 0.5 + u / 2, 0.5 + flip * v / 2, 0), cover, slope, axis


@compiled
def seen_through(solid: Any, decals: Floats, p: Vec, normal: Vec, ray: Vec, ground: Vec) -> Vec:
    """The inside of a translucent die: the backs of the far pips, directly or in its mirroring walls."""
    facing = -dot(normal, ray)
    way = along(scaled(ray, 0.67), normal, 0.67 * facing - math.sqrt(max(0.55 + 0.45 * facing**2, 0.0)))
    tint = vec(solid.colour)
    behind = times(tint, along((0.25, 0.25, 0.25), ground, 1.0))
    for bounce in range(3):
        p = along(p, way, span(solid, p, way, -0.01)[1])
        ink, cover, _, axis = decal(solid, decals, p)
        if cover > 0.02:
            back = times(mix(tint, WHITE, 0.3 * solid.dirt), ink)
            return mix(behind, scaled(back, 1.25 - 0.2 * bounce), cover)
        if abs(way[axis]) > 0.75:
            break
        way = (
            -way[0] if axis == 0 else way[0],
            -way[1] if axis == 1 else way[1],
            -way[2] if axis == 2 else way[2],
        )
        behind = scaled(behind, 0.75)
    return behind


@compiled
def lamp_light(stage: Any, lamp: int, point: Vec) -> tuple[Vec, float]:
    at = vec(stage.lamp_at[lamp])
    to = along(at, point, -1.0)
    strength = min(dot(at, at) / dot(to, to), 2.5)
    if lamp == 0:
        edge = stage.shade[0] * point[0] + stage.shade[1] * point[1] + stage.shade[2]
        strength *= 1 - stage.shade[4] * clamp(0.5 + edge / stage.shade[3])
    return unit(to), strength


@compiled
def shade(
    stage: Any, solids: Any, fields: Floats, decals: Floats, floor: Any, eye: Vec, ray: Vec
) -> tuple[Vec, int]:
    index, t = first_hit(solids, fields, eye, ray, eye[2] / -ray[2] if ray[2] < 0 else FAR)
    point = along(eye, ray, t)
    ground = floor_colour(stage, floor, point)
    colour, normal, sheen, wax = ground, (0.0, 0.0, 1.0), WHITE, 0.0
    metal = 0.0
    gloss, polish = stage.floor_gloss * (0.5 + 2 * ground[1]), stage.floor_polish
    if index >= 0:
        solid = solids[index]
        p = local(solid, point)
        bump = gradient(solid, fields, p)
        colour, gloss, polish, wax = vec(solid.colour), solid.gloss, solid.polish, solid.wax
        metal = solid.metal
        if solid.mottle > 0:
            q = along(p, vec(solid.stain), 300.0)
            blotch = 0.7 * noise(q, solid.grain) + 0.3 * noise(q, 3.7 * solid.grain)
            colour = mix(colour, vec(solid.stain), solid.mottle * clamp(3 * blotch - 1))
        if solid.clear > 0:
            inside = seen_through(solid, decals, p, bump, inward(solid, ray), ground)
            colour = mix(colour, inside, solid.clear)
        if solid.shape != BONE and solid.look >= 0:
            ink, cover, slope, _ = decal(solid, decals, p)
            colour, bump = mix(colour, ink, cover), along(bump, slope, 1.0)
            metal = solid.gilt * cover
            gloss, polish = gloss + 2 * metal, polish + (25 - polish) * metal
        normal = outward(solid, bump)
        sheen = mix(WHITE, scaled(colour, 2.0), metal)
    open_sky = openness(solids, fields, point, normal, index)
    if index >= 0:
        if solids[index].shape == BONE:
            dirt = clamp(3 * (1 - open_sky)) * solids[index].dirt
            colour = mix(colour, vec(solids[index].stain), dirt)
        colour = scaled(colour, 1 - 0.7 * metal)
    sky = scaled(vec(stage.sky), 1 - stage.occlusion * (1 - open_sky))
    light = times(sky, mix(along((0.08, 0.08, 0.08), ground, 1.2), WHITE, 0.5 + 0.5 * normal[2]))
    grazing = (1 - clamp(-dot(normal, ray))) ** 4
    glare = scaled(sky, gloss * (0.025 + 0.3 * grazing))
    if index >= 0:
        light = scaled(light, 1 + 0.5 * dot(unit(vec(stage.lamp_at[0])), (normal[0], normal[1], 0.0)))
        mirrored = along(ray, normal, -2 * dot(normal, ray))
        room = clamp(6 * noise(along(mirrored, vec(stage.lamp_at[1]), 1.0), 2.5) - 3.6)  # windows and lights
        glare = along(glare, WHITE, stage.windows * room * gloss * open_sky * (0.1 + grazing))
    for lamp in range(LAMPS):
        if stage.lamp_colour[lamp, 1] == 0:
            continue
        to, strength = lamp_light(stage, lamp, point)
        facing = clamp((dot(normal, to) + wax) / (1 + wax))
        if facing == 0:
            continue
        seen = daylight(solids, fields, along(point, normal, 0.35), to, stage.lamp_size[lamp], index)
        beam = scaled(vec(stage.lamp_colour[lamp]), strength * (seen + 0.4 * wax * (1 - seen)))
        light = along(light, beam, facing)
        sharpness = 1 / (1 / polish + 0.15 * stage.lamp_size[lamp] ** 2)
        off = sharpness * (1 - dot(normal, unit(along(to, ray, -1.0))))
        if off < 7:
            glare = along(glare, beam, gloss * (0.05 + 0.006 * sharpness) * math.exp(-off))
    return along(times(colour, light), times(glare, sheen), 1.0), index


@compiled
def trace(
    stages: Any, solids: Any, fields: Floats, decals: Floats, floor: Any, view: Any, out: Floats, ids: Any
) -> None:
    """`view` holds the eye, the ray of pixel (0, 0), and the steps of one pixel right and down."""
    eye, corner, right, down = vec(view[0]), vec(view[1]), vec(view[2]), vec(view[3])
    pitch = math.sqrt(dot(right, right))
    for y in range(out.shape[0]):
        for x in range(out.shape[1]):
            aim = along(along(corner, right, x), down, y)
            ray = unit(aim)
            samples = 1
            if pitch * eye[2] > 0.75 * -ray[2]:  # pixels this coarse would make small things jagged
                for index in range(len(solids)):
                    if solids[index].reach < 30 and passes(solids[index], eye, ray, 0.0):
                        samples = 3
            total = (0.0, 0.0, 0.0)
            for sample in range(samples):
                if samples > 1:
                    dx, dy = ((-0.33, 0.0), (0.0, -0.33), (0.33, 0.33))[sample]
                    ray = unit(along(along(aim, right, dx), down, dy))
                colour, ids[y, x] = shade(stages[0], solids, fields, decals, floor, eye, ray)
                total = along(total, colour, 1 / samples)
            out[y, x, 0], out[y, x, 1], out[y, x, 2] = total
