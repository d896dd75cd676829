-- The methods and properties of a layer, by name. Tools add their own.

return {
  ---@type table<string, fun(layer: LayerState, ...): ...>
  methods = {},
  ---@type table<string, fun(layer: LayerState): any>
  getters = {},
  ---@type table<string, fun(layer: LayerState, value: any)>
  setters = {},
}
