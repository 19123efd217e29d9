from importlib.util import find_spec

from ..cli.messages import EXIT_UNUSABLE, error


def main() -> None:
    libraries = {"sklearn": "scikit-learn", "matplotlib": "matplotlib"}
    if missing := [name for module, name in libraries.items() if find_spec(module) is None]:
        error(
            f"the experiments need {' and '.join(missing)}: "
            "pip install 'spacy-argthread[experiments]'"
        )
        raise SystemExit(EXIT_UNUSABLE)
    from ..cli.steps.pointer import app

    app(prog_name="python -m spacy_argthread.baselines")


if __name__ == "__main__":
    main()
