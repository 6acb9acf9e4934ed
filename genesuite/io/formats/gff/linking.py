"""Putting each row into the groups that it names.

A *member* is a CDS, exon or other row that only describes a piece of a transcript or alignment.
Any other row is a *head*, and begins a group. Members name their group, which may have no head.
"""

from bisect import bisect
from dataclasses import dataclass, field
from functools import cached_property

from genesuite.io.formats.gff import terms
from genesuite.io.formats.gff.rows import Row

MOST_ANCESTORS = 20  # a longer line of parents is taken for a loop
NEARBY = 20  # features on a side that a row is tried against, where thousands share a name
_ID = "ID", "TCS_ID", "id"  # the second is MetaEuk's
_GENE_ID, _TRANSCRIPT_ID = (*_ID, "gene_id", "locus_tag"), (*_ID, "transcript_id")
_SHARED_NAMES = "ID", "name", "Name", "proteinId", "protein_id", "gene_id", "locus_tag"
_GENES_AND_TRANSCRIPTS = terms.GENES | terms.TRANSCRIPTS


@dataclass(slots=True, eq=False)
class Group:
    """A feature with its members, which make at most one protein."""

    name: str  # the ID that its rows share; empty if they have none
    heads: list[Row]  # several if the feature itself has several parts
    members: list[Row] = field(default_factory=list)  # in the order of the file
    cds: list[Row] = field(default_factory=list)  # the CDS rows among them
    parent: "Group | None" = None
    gene: str | None = None  # shared by the transcripts of one gene, and by no others
    is_guess: bool = False  # its rows share only an attribute that may be no name

    @property
    def head(self) -> Row | None:
        return self.heads[0] if self.heads else None

    @property
    def first(self) -> Row:
        return (self.heads or self.members)[0]

    @property
    def is_gene(self) -> bool:
        return bool(self.heads) and self.heads[0].kind in terms.GENES

    def rows(self, *kinds: str) -> list[Row]:
        return [row for row in self.members if row.kind in kinds]

    def lineage(self) -> list[Row]:
        """Its first CDS row, its head, and the heads above it up to the gene."""
        above = self.parent.heads[:1] if self.parent and not self.is_gene else []
        return self.cds[:1] + self.heads[:1] + above

    def describe(self) -> str:
        """How messages name it."""
        row = (self.cds or [self.first])[0]
        name = (row.tag("ID") if self.is_gene else None) or self.name or "at"
        return f"{row.kind} {name} {row.seqid}:{row.part[0] + 1}"


class Linker:
    """`groups` come in the order of their first rows."""

    def __init__(self, rows: list[Row]) -> None:
        self.groups: list[Group] = []
        self.restarts: list[int] = []  # the lines at which a new group begins further left
        self._rows = rows
        self._by_id: dict[str, list[Group]] = {}  # joined runs use an ID several times
        self._from_the_left: dict[str, list[Group]] = {}  # the same, for such IDs
        self._headless: dict[tuple[object, ...], Group] = {}
        self._gene_beside: dict[str, str] = {}  # Prokka names a transcript's gene only on its CDS
        of_head = self._heads()
        last_head = last_owner = None
        last_start, last_text, names = 0, "", tuple[str, ...]()
        for row in rows:
            if row.kind in terms.MEMBERS:
                if row.text != last_text or row.parsed:  # GTF repeats it on a transcript's rows
                    last_text, names = row.text, _owner_names(row)
                for owner in self._owners(row, names, last_head):
                    owner.members.append(row)
                    if row.kind == "CDS":
                        owner.cds.append(row)
                if owner is not last_owner and row.part[0] < last_start:
                    self.restarts.append(row.number)
                last_owner, last_start = owner, row.part[0]
            elif group := of_head.get(row):
                self.groups.append(group)
                if row.kind in _GENES_AND_TRANSCRIPTS:
                    last_head = group

    def _heads(self) -> dict[Row, Group]:
        """Groups by their first heads. They are made first, as members may come before them."""
        found: dict[Row, Group] = {}
        in_parts: dict[tuple[object, ...], Group] = {}
        parents = {name for row in self._rows if row.kind == "match_part" for name in row.parents}
        last = None
        for row in [row for row in self._rows if row.kind not in terms.MEMBERS]:
            keys = _GENE_ID if row.kind in terms.GENES else _TRANSCRIPT_ID
            group = new = Group(row.tag(*keys) or row.bare_name or "", [])
            if group.name not in parents and (key := _key_of_parts(row, group.name)):
                group = in_parts.setdefault(key, group)
            elif last and group.name and group.name == last.name and self._continues(last, row):
                group = last
            if group is new:
                found[row] = group
                self._by_id.setdefault(group.name, []).append(group)
            group.heads.append(row)
            last = group
        return found

    def _continues(self, group: Group, row: Row) -> bool:
        """Whether the next head, with the same ID, is another piece of this feature."""
        before = group.first
        if (before.kind, before.strand, before.parents) != (row.kind, row.strand, row.parents):
            return False
        if row.kind in _GENES_AND_TRANSCRIPTS:  # cut at the origin
            left, right = sorted((before.part, row.part))
            is_next = before.number + 1 == row.number
            return is_next and left[0] == 0 < right[0] and right[1] == self._last_base
        return bool(row.parents)

    @cached_property
    def _last_base(self) -> int:
        return max(row.part[1] for row in self._rows)

    def _owners(self, row: Row, names: tuple[str, ...], last_head: Group | None) -> list[Group]:
        if len(names) == 1:
            return [self._owner(names[0], row)]
        if not names:
            return [self._unlinked(row, last_head)]
        return [self._owner(name, row) for name in self._transcripts_among(names, row)]

    def _unlinked(self, row: Row, last_head: Group | None) -> Group:
        """For a member that names no parent."""
        name = row.tag(*_SHARED_NAMES) or ""
        head = self._named(name, row) if name else None
        if head and head.first.kind in _GENES_AND_TRANSCRIPTS and _holds(head, row):
            return head
        if " " in name and not row.tag("ID"):  # such as "hypothetical protein"
            name = ""
        is_within = last_head and last_head.first.label == row.label and _holds(last_head, row)
        if last_head and is_within and not (name and last_head.is_gene):
            return last_head
        if name:
            return self._without_head(name, row)
        for values in row.attributes.values():
            return self._without_head(values[0], row, is_guess=True)
        return self._alone()

    def _transcripts_among(self, parents: tuple[str, ...], row: Row) -> list[str]:
        """Beside a transcript, a gene or a protein is no second parent."""
        names = list(dict.fromkeys(parents))
        heads = {name: group.first.kind for name in names if (group := self._named(name, row))}
        if gene := next((name for name, kind in heads.items() if kind in terms.GENES), None):
            self._gene_beside.update(dict.fromkeys(names, gene))
        others = terms.GENES | terms.PROTEINS
        transcripts = [name for name in names if heads.get(name) not in others]
        return [name for name in transcripts if not name.endswith("-Protein")] or names

    def _owner(self, name: str, row: Row) -> Group:
        named = self._by_id.get(name, ())
        if len(named) == 1:  # as nearly always
            head = named[0].heads[0]
            if head.label == row.label and head.kind not in terms.CONTAINERS:
                return named[0]
        if not named and row.kind in ("CDS", terms.SELENOCYSTEINE):
            name = self._parents_of_members.get(name, name)
        group = self._named(name, row)
        if group and group.heads[0].kind in terms.CONTAINERS:
            own = self._unlinked(row, last_head=None)
            own.parent = own.parent or group
            return own
        return group or self._without_head(name, row)

    @cached_property
    def _parents_of_members(self) -> dict[str, str]:
        """MetaEuk puts a CDS row below its exon, and GENCODE a selenocysteine below its CDS."""
        named = (row for row in self._rows if row.kind in ("exon", "CDS") and "ID=" in row.text)
        return {row.tag(*_ID) or "": row.parents[0] for row in named if row.parents}

    def _named(self, name: str, row: Row) -> Group | None:
        """Of the heads with this ID, the one around the row; of several, the last before it."""
        named = self._by_id.get(name)
        if not named:
            return None
        if len(named) == 1:
            [group] = named
            head = group.heads[0]
            fits = head.label == row.label or (
                head.part[0] <= row.part[1] and row.part[0] <= head.part[1]
            )
            return group if fits and head is not row else None
        is_member = row.kind in terms.MEMBERS

        def fit(group: Group) -> tuple[bool, ...]:
            head = group.first
            is_due = group.is_gene != is_member  # GTF may give a gene and its transcript one ID
            return _holds(group, row), is_due, head.label == row.label, head.number < row.number

        # Rows lie near their heads in the file, unless it has been sorted by type.
        after = bisect(named, row.number, key=lambda group: group.first.number)
        if after and named[after - 1].first is not row and all(fit(named[after - 1])):
            return named[after - 1]
        if name not in self._from_the_left:
            self._from_the_left[name] = sorted(named, key=_start)
        placed = self._from_the_left[name]
        at = bisect(placed, row.part[0], key=_start)
        near = [*placed[max(at - NEARBY, 0) : at], *named[max(after - 2, 0) : after + 1]]
        near.sort(key=lambda group: -group.first.number)
        return max((group for group in near if group.first is not row), key=fit, default=None)

    def _without_head(self, name: str, row: Row, is_guess: bool = False) -> Group:
        key = name, row.label, row.strand, row.tag("gene_id"), is_guess
        if key not in self._headless:
            self._headless[key] = self._alone()
            self._headless[key].name, self._headless[key].is_guess = name * (not is_guess), is_guess
        return self._headless[key]

    def _alone(self) -> Group:
        self.groups.append(Group("", []))
        return self.groups[-1]

    def find_parents(self, found: list[Group]) -> None:
        """A parent is a head or, for a mature peptide, a CDS."""
        proteins: dict[str | None, Group] = {}
        for group in found:
            head = group.head
            if not head:
                continue
            if group.is_gene:
                name = head.tag("Parent")
            else:
                name = parent_name(group) or self._gene_beside.get(group.name)
            if name:
                group.parent = self._named(name, head)
                if not group.parent and head.kind not in terms.TRANSCRIPTS:
                    proteins = proteins or {row.tag("ID"): g for g in found for row in g.cds[:1]}
                    group.parent = proteins.get(name)
        for group in found:
            above, steps = group.parent, 0
            while above and steps < MOST_ANCESTORS:
                above, steps = above.parent, steps + 1
            if above:
                group.parent = None


def _owner_names(member: Row) -> tuple[str, ...]:
    if parents := "Parent" in member.text and member.values("Parent"):
        return parents
    if names := member.values("transcript_id") or member.values("parent"):
        return names[:1]
    return (name,) if (name := member.bare_name) else ()


def parent_name(group: Group) -> str | None:
    """The ID of a transcript's gene or other parent. AUGUSTUS states it only on the members."""
    name = group.heads[0].tag("Parent", "gene_id") if group.heads and not group.is_gene else None
    return name or (group.members[0].tag("gene_id") if group.members else None)


def _key_of_parts(head: Row, name: str) -> tuple[object, ...] | None:
    """What the parts of one alignment, or numbered parts, share. Others with one ID are copies."""
    if terms.is_match(head.kind):
        name, target = name or head.tag("Name") or "", (head.tag("Target") or "").split()[:1]
        return (name, head.label, head.strand, *target) if name else None
    return (name, head.kind) if name and head.is_part else None


def _start(group: Group) -> int:
    return group.first.part[0]


def _holds(group: Group, row: Row) -> bool:
    head = group.first
    (left, right), (start, end) = head.part, row.part
    return left <= start and end <= right and head.strand * row.strand >= 0
