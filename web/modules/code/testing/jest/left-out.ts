// Stands in for the modules that Jest's packages load and must not use here; cmd/build/jest.go lists them.
export {};
