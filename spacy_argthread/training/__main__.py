from ..cli.steps.pipelines import app

if __name__ == "__main__":
    app()
