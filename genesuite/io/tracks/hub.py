"""The text file of a UCSC track hub."""

import re

from genesuite.io.text import to_bytes
from genesuite.io.tracks.reading import Drawn

FEATURES, DENSITY, GENOME = "features.bb", "density.bw", "genome.2bit"


def format_hub(name: str, email: str, assembly: str | None, drawn: list[Drawn]) -> bytes:
    """Without the name of one of UCSC's assemblies, the hub brings its own genome."""
    label = " ".join(name.split())
    word = re.sub(r"[^A-Za-z0-9]+", "_", label).strip("_") or "genes"
    word = word if word[0].isalpha() else f"hub_{word}"
    first = next((own for own in drawn if own.features), drawn[0])
    start = first.features[0].left if first.features else 0
    position = f"{first.sequence.name}:{start + 1}-{min(start + 50_000, len(first.sequence))}"
    own_genome = {"twoBitPath": GENOME, "organism": label, "description": label}
    own_genome |= {"scientificName": label, "defaultPos": position}
    labels = {"shortLabel": label[:17], "longLabel": label[:76]}
    stanzas = [
        {"hub": word, **labels, "useOneFile": "on", "email": email},
        {"genome": assembly} if assembly else {"genome": word, **own_genome},
        {"track": f"{word}_features", "bigDataUrl": FEATURES, **labels, "type": "bigBed 12"}
        | {"visibility": "pack"},
        {"track": f"{word}_density", "bigDataUrl": DENSITY, "shortLabel": "Density"}
        | {"longLabel": "Features in each window", "type": "bigWig", "visibility": "full"}
        | {"autoScale": "on", "alwaysZero": "on", "maxHeightPixels": "100:30:8"},
    ]
    return to_bytes("".join(f"{key} {value}\n" for key, value in s.items()) for s in stanzas)
