from e2eplan.cli.main import main

main()
