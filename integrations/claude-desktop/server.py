"""The bundle's entry point. Writegate's packages lie beside it."""

from writegate.cli import main

main(["serve"])
