"""CmdStan set-up, the models' Stan data, fitting and the gate."""
