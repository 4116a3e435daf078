"""The most general shapes that a problem's expressions can have.

A product's shape depends on which factors are scalars, so it waits until that is known. When nothing more
follows, one guess is made, the best founded first, and the waiting products are tried again.
"""

from gaussderive.algebra.sizes import Size
from gaussderive.meaning.dimensions import Dim, Dimensions, Mismatch
from gaussderive.meaning.extents import extent_of, size_of
from gaussderive.meaning.fitting import Clash, Part, Shape, Waiting, multiplied
from gaussderive.meaning.gather import Problem
from gaussderive.meaning.guesses import guess, guesses
from gaussderive.syntax import names
from gaussderive.syntax.parser import parse_text
from gaussderive.syntax.tree import Node, Unreadable

SQUARE_TRAITS = frozenset(
    {
        "symmetric",
        "positive_definite",
        "positive_semidefinite",
        "invertible",
        "idempotent",
        "projector",
        "square",
    }
    | {"lower_triangular", "upper_triangular", "diagonal"}
)


class Shapes:
    def __init__(self, problem: Problem, equated: bool = True) -> None:
        self.problem, self.scope = problem, problem.scope
        self.dims = Dimensions()
        self.scalar = Shape(self.dims.one, self.dims.one)
        self.of_name: dict[str, Shape] = {}
        self.of_node: dict[Node, Shape] = {}
        self.of_call: dict[tuple[str, int, int], Shape] = {}  # by place, which an edit of its arguments keeps
        self.inferred: list[str] = []  # the symbols with no stated shape and no definition
        self.leaves: list[tuple[str, bool, Shape]] = []  # symbols and calls, and whether each is a capital
        self.waiting: list[Waiting] = []
        self._units: dict[str, Shape] = {}
        self.identities: list[Dim] = []
        self.grids: list[tuple[Node, list[Shape]]] = []
        self.taken_for_arrays: set[Shape] = set()
        self.families = {
            names.family(name, self.scope.knowledge.dialect.indices)[0]
            for name in (problem.names if problem.binders else ())
            if any(index.letter in problem.binders for index in names.indices(name))
        }
        self._constrain(equated)
        self._solve()

    def _constrain(self, equated: bool) -> None:
        problem = self.problem
        for name, body in problem.definitions.items():
            if body.kind == "sum" and (size := size_of(body)) and self.is_size_letter(name):
                self.dims.equate(name, size)
        for name, body in problem.definitions.items():
            shape = self.shape(body)
            self.same("equate", (body.over("name", text=name), self.name(name, body)), (body, shape))
        for law in problem.laws:
            second = law.parts.get("cov") or law.parts.get("raw")
            if law.variable.kind != "list":
                self._normal(law.variable, law.parts.get("E"), second)
            elif second:
                pair = Shape(*map(self._column, law.variable.args))
                self.same("equate", (law.variable, pair), self.part(second))
        for name in problem.names if problem.lens.as_written else ():  # a state keeps its size through time
            for index in self.scope.knowledge.dialect.indices:
                if (earlier := names.shifted(name, index, -1)) != name and earlier in problem.names:
                    self.same(
                        "equate", *(self.part(problem.roots[0].over("name", text=n)) for n in (name, earlier))
                    )
        self._propagate()  # so that a clash shows in the step, not in what it rests on
        for left, right in [*problem.premises, *([problem.roots] if equated else [])]:
            self.same("equate", self.part(left), self.part(right))
        for root in problem.roots:
            self.shape(root)
        laws = [root.bare for root in problem.roots]
        if any(law.kind == "law" for law in laws) and all(
            law.kind in ("law", "normal", "prob") for law in laws
        ):
            self._same_space(laws[0], laws[-1])

    def _same_space(self, *laws: Node) -> None:
        points = []
        for law in laws:
            stacked = law.args[:-1] if law.kind == "prob" else law.args[:1]
            points.append(
                (law.args[0], Shape(self.dims.combined([self._column(x) for x in stacked]), self.dims.one))
            )
        self.same("equate", *points)

    def is_size_letter(self, name: str) -> bool:
        return name in self.scope.knowledge.dialect.size_letters

    def key(self, name: str) -> str:
        """All the members of a family that is summed over share one shape."""
        template = names.family(name, self.scope.knowledge.dialect.indices)[0] if self.families else name
        return template if template in self.families else name

    def name(self, name: str, node: Node) -> Shape:
        key = self.key(name)
        if key not in self.of_name:
            self.of_name[key] = self._declared(name)
        shape = self.of_name[key]
        if node.bold and node.kind == "name" and shape.is_unknown:
            self.dims.widen(shape.rows)
        return shape

    def _declared(self, name: str) -> Shape:
        described, dims, lens = self.scope.describe(name), self.dims, self.problem.lens
        said, is_capital = self.problem.said(name), names.is_capital(name)
        if name in self.problem.binders:
            return self.scalar
        if described.extent and (described.is_near or not lens.local) and not lens.unguided:
            rows, cols = described.extent
            is_square = "vector" not in said and ("matrix" in said or bool(said & SQUARE_TRAITS))
            shape = Shape(dims.stated(rows), dims.stated(cols or (rows if is_square else Size.of(1))))
            return Shape(shape.cols, shape.rows) if "row" in said and not cols else shape
        shape = Shape(Dim(), Dim())
        if name in self.problem.definitions:
            return shape
        self.inferred.append(name)
        below = names.subscript(name)
        if "scalar" in said or (said & {"positive", "deviation"} and not said & {"matrix", "vector"}):
            return self.scalar
        if "row" in said or below.endswith((r"\bullet", r"\cdot", ",:")):
            shape = Shape(dims.one, Dim())
            dims.widen(shape.cols)
        elif said & SQUARE_TRAITS:
            is_number = not is_capital and "matrix" not in said
            shape = self.scalar if is_number else Shape(shape.rows, shape.rows)
        elif ("vector" in said and "matrix" not in said) or not (is_capital or "matrix" in said):
            shape = Shape(shape.rows, dims.one)
        if said & {"vector", "matrix"}:
            dims.widen(shape.rows)
        self.leaves.append((name, is_capital, shape))
        return shape

    def part(self, node: Node) -> Part:
        return node, self.shape(node)

    def shape(self, node: Node) -> Shape:
        if node not in self.of_node:
            self.of_node[node] = self._shape(node)
        return self.of_node[node]

    def _shape(self, node: Node) -> Shape:
        args, dims = node.args, self.dims
        match node.kind:
            case "name":
                return self.name(node.text, node)
            case "number" | "pi" | "const" | "unnamed":
                return self.scalar
            case "remainder":
                self.shape(args[0])
                return Shape(Dim(), Dim())
            case "matrix normal":
                point, mean, across, along = map(self.part, args)
                self.same("equate", point, mean)
                self.fit("equate", point, across, (0, 0), (0, 1))
                self.fit("equate", point, along, (1, 0), (1, 1))
                return self.scalar
            case "identity" | "zero":
                return self._filler(node)
            case "group" | "neg":
                return self.shape(args[0])
            case "sum":
                first = self.part(args[0])
                for arg in args[1:]:
                    verb, term = ("subtract", arg.args[0]) if arg.kind == "neg" else ("add", arg)
                    self.same(verb, first, self.part(term))
                return first[1]
            case "product" | "gradient":
                return self._wait(node, [self.part(arg) for arg in args])
            case "frac":
                self._require_scalar(args[1])
                return self.shape(args[0])
            case "transpose":
                rows, cols = self._array(args[0])
                return Shape(cols, rows)
            case "inverse" | "sqrt" | "power":
                for exponent in args[1:]:
                    self._require_scalar(exponent)
                return self._square(args[0])
            case "det" | "tr":
                self._square(args[0])
                if args[0].bare.kind == "name" and names.is_capital(args[0].bare.text):
                    self._array(args[0])
                return self.scalar
            case "bars":
                shape = self.shape(args[0])
                if any(map(names.is_capital, args[0].names)) and not shape.cols.is_one:
                    self._wait(node, [self.part(args[0])])
                return self.scalar
            case "norm":
                self._array(args[0], force=False)
                return self.scalar
            case "log" | "exp":
                self._require_scalar(args[0])
                return self.scalar
            case "grid":
                return self._grid(node)
            case "kron":
                left, right = self._array(args[0]), self._array(args[1])
                return Shape(*(dims.combined([a, b], "*") for a, b in zip(left, right, strict=True)))
            case "vec":
                return Shape(dims.combined(list(self._array(args[0])), "*"), dims.one)
            case "unit":
                return self._unit(node.text)
            case "entry":
                matrix = self._array(args[0])
                for side, unit in enumerate(args[1:]):
                    self.fit("equate", (args[0], matrix), self.part(unit), (side, 0))
                return self.scalar if len(args) == 3 else Shape(dims.one, matrix.cols)
            case "normal" | "law":
                self._normal(args[0], args[-2], args[-1])
                return self.scalar
            case "prob" | "list" | "KL" | "relation":
                for arg in args:
                    self.shape(arg)
                return self.scalar
            case "E" | "integral":
                self.shape(args[1])
                return self.shape(args[0])
            case "bigsum" | "bigprod":
                for limit in args[1:]:
                    self._require_scalar(limit)
                if node.kind == "bigprod":
                    self._require_scalar(args[0])
                return self.shape(args[0])
            case "cov":
                self.shape(args[-1])
                return Shape(self._length(args[0]), self._length(args[-2]))
            case "call":
                shape = self.of_call[node.text, node.start, node.end] = self._call(node)
                return shape
        raise Unreadable(
            "cannot read the dots" if node.kind == "dots" else f"cannot read a {node.kind} here",
            (node.start, node.end),
        )

    def _unit(self, index: str) -> Shape:
        if index not in self._units:
            first, last = self.problem.binders.get(index, (None, None))
            count = (
                size_of(last) if last and first and first.text == "1" and self.problem.lens.entries else None
            )
            self._units[index] = Shape(self.dims.stated(count) if count else Dim(), self.dims.one)
            self.dims.widen(self._units[index].rows)
        return self._units[index]

    def _filler(self, node: Node) -> Shape:
        """An identity or a zero has the size that its subscript states, or any."""
        try:
            extent = extent_of(parse_text(node.text)) if node.text else None
        except Unreadable:
            extent = None
        if node.kind == "zero":
            is_stated = extent and extent[1]
            return (
                Shape(*(self.dims.stated(size) for size in extent if size))
                if extent and is_stated
                else Shape(Dim(), Dim())
            )
        side = self.dims.stated(extent[0]) if extent else Dim()
        self.identities.append(side)
        return Shape(side, side)

    def _call(self, node: Node) -> Shape:
        for arg in node.args:
            self.shape(arg)
        if node.text.startswith((r"\int", r"\sum", r"\prod")):
            return self.of_name.setdefault(node.key, self.shape(node.args[0]))
        if node.key not in self.of_name:
            is_capital = (
                names.is_capital(node.text) or sum(names.is_capital(a.text or "x") for a in node.args) > 1
            )
            self.of_name[node.key] = shape = Shape(Dim(), Dim() if is_capital else self.dims.one)
            self.leaves.append((node.text, is_capital and (node.bold or len(node.args) > 1), shape))
            if node.bold:
                self.dims.widen(shape.rows)
        return self.of_name[node.key]

    def _grid(self, node: Node) -> Shape:
        width, parts = int(node.text), [self.part(arg) for arg in node.args]
        for at, part in enumerate(parts):
            self.fit("place", parts[at - at % width], part, (0, 0))
            self.fit("place", parts[at % width], part, (1, 1))
        self.grids.append((node, [shape for _, shape in parts]))
        rows, cols = [shape.rows for _, shape in parts[::width]], [shape.cols for _, shape in parts[:width]]
        return Shape(self.dims.combined(rows), self.dims.combined(cols))

    def _normal(self, point: Node, mean: Node | None, covariance: Node | None) -> None:
        if mean:
            self.same("equate", self.part(point), self.part(mean))
        if covariance:  # a scalar variance stands for that multiple of the identity
            self._wait(
                covariance.over("spread"),
                [self.part(covariance), (point, Shape(self._column(point), self.dims.one))],
            )

    def _array(self, node: Node, force: bool = True) -> Shape:
        """Nobody transposes a lone letter that is a scalar."""
        shape = self.shape(node)
        is_lone = node.bare.kind in ("name", "call") or (
            node.bare.kind == "sum" and "transpose" not in node.kinds
        )
        if force and is_lone and shape.is_unknown and node.bare.text not in self.problem.definitions:
            self.dims.widen(shape.rows)
        return shape

    def _column(self, node: Node) -> Dim:
        self.fit("equate", self.part(node), (node, self.scalar), (1, 1))
        return self.shape(node).rows

    def _length(self, vector: Node) -> Dim:
        """Of a column, or of a row."""
        shape = self.shape(vector)
        return shape.cols if shape.rows.is_one and shape.is_array else self._column(vector)

    def _square(self, node: Node) -> Shape:
        self.fit("square", self.part(node), self.part(node), (0, 1))
        return self.shape(node)

    def _require_scalar(self, node: Node) -> None:
        self.same("scalar", self.part(node), (node, self.scalar))

    def same(self, verb: str, first: Part, second: Part) -> None:
        self.fit(verb, first, second, (0, 0), (1, 1))

    def fit(self, verb: str, first: Part, second: Part, *sides: tuple[int, int]) -> None:
        try:
            for mine, theirs in sides:
                self.dims.unify(first[1][mine], second[1][theirs])
        except Mismatch as mismatch:
            parts = [(node, r" \times ".join(map(self.dims.shown, shape))) for node, shape in (first, second)]
            is_stated = mismatch.between_stated or all("?" not in shown for _, shown in parts)
            raise Clash(verb, parts, is_stated) from None

    def _wait(self, node: Node, operands: list[Part]) -> Shape:
        waiting = Waiting(node, operands, Shape(Dim(), Dim()))
        if node.kind == "product":
            for factor, shape in operands:
                name = factor.bare.text if factor.bare.kind == "name" else "x"
                if shape.is_unknown and names.is_capital(name) and name not in self.problem.definitions:
                    guess(self, name, True, shape)
        if not self._advance(waiting):
            self.waiting.append(waiting)
        return waiting.result

    def _is_unknown(self, shape: Shape) -> bool:
        return shape.is_unknown and shape not in self.taken_for_arrays

    def _advance(self, waiting: Waiting) -> bool:
        node, operands, result = waiting
        if node.kind == "product" and any(factor.bare.kind == "zero" for factor, _ in operands):
            return True
        if any(self._is_unknown(shape) for _, shape in operands[: 1 if node.kind == "spread" else None]):
            return False
        first, last = operands[0], operands[-1]
        if node.kind == "bars":
            if not first[1].cols.is_one:
                self._square(first[0])
        elif node.kind == "spread":
            if not first[1].is_scalar:
                self.same("equate", first, (last[0], Shape(last[1].rows, last[1].rows)))
        else:
            shape = self._product(operands) if node.kind == "product" else self._gradient(first, last)
            self.same("equate", (node, shape), (node, result))
        return True

    def _product(self, operands: list[Part]) -> Shape:
        def join(left: Part, right: Part) -> Part:
            self.fit("multiply", left, right, (1, 0))
            span = Node("product", [left[0], right[0]], left[0].start, right[0].end)
            return span, Shape(left[1].rows, right[1].cols)

        arrays = [part for part in operands if not part[1].is_scalar]
        _, rest = multiplied(arrays, lambda part: part[1].rows.is_one, lambda part: part[1].cols.is_one, join)
        return rest[1] if rest else self.scalar

    def _gradient(self, function: Part, variable: Part) -> Shape:
        layout = self.problem.lens.layout
        if variable[1].is_scalar:
            return function[1]
        if function[1].is_scalar:
            return Shape(*reversed(variable[1])) if layout == "numerator" else variable[1]
        is_row = function[1].rows.is_one
        inputs, outputs = self._column(variable[0]), function[1].cols if is_row else self._column(function[0])
        return Shape(inputs, outputs) if layout == "denominator" or is_row else Shape(outputs, inputs)

    def _solve(self) -> None:
        self._propagate()
        for _ in guesses(self):
            self._propagate()
        try:
            self.dims.settle()
        except Mismatch as mismatch:
            whole = self.problem.roots[-1]
            raise Clash("partition", [(whole, "")], mismatch.between_stated) from None

    def _propagate(self) -> None:
        count = len(self.waiting) + 1
        while 0 < len(self.waiting) < count:
            count = len(self.waiting)
            self.waiting = [waiting for waiting in self.waiting if not self._advance(waiting)]
