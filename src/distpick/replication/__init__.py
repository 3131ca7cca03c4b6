"""The replication of Wang and Chen (2022): experiments, tables, claims and figures."""
