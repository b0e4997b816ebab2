from treebuild.cli.main import main

main()
