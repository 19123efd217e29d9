from ...cli.steps.discourse import app

if __name__ == "__main__":
    app()
