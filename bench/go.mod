module github.com/merun-rules/merun/bench

go 1.26.8

require go.starlark.net v0.0.0-20260908191801-89a6a09411d5
