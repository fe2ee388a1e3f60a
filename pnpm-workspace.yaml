packages:
  - packages/*
  - apps/*

verifyDepsBeforeRun: install
ignoredBuiltDependencies:
  - esbuild
