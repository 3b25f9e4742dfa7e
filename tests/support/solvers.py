"""A second solver's word on what `check --export` wrote."""

import json

import cvc5


def answer(path, seconds=600):
    manager = cvc5.TermManager()
    solver, symbols = cvc5.Solver(manager), cvc5.SymbolManager(manager)
    solver.setOption("tlimit-per", str(1000 * seconds))
    solver.setOption("incremental", "false")
    if "(set-logic QF_BV)" in path.read_text():
        # By default it can take minutes over what this settles at once.
        solver.setOption("bitblast", "eager")
    parser = cvc5.InputParser(solver, symbols)
    parser.setFileInput(cvc5.InputLanguage.SMT_LIB_2_6, str(path))
    said = ""
    while not (command := parser.nextCommand()).isNull():
        said += command.invoke(solver, symbols)
    return said.strip()


def index(folder):
    return json.loads((folder / "proofs.json").read_text())


def confirm(folder, results, every=1):
    """Each proved check is in the index, and cvc5 refutes the obligations."""
    proofs = index(folder)
    listed = {(each["check"], tuple(each["flags"])) for each in proofs}
    assert listed >= {(e.name, e.configuration.flags) for e in results if e.verdict == "proved"}
    files = {folder / name for each in proofs for name in each["obligations"]}
    assert files == set(folder.rglob("*.smt2"))
    for path in sorted(files)[::every]:
        assert answer(path) == "unsat", path
    return len(files)
