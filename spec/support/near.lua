-- Asserts that a vector or a list holds the expected numbers, give or take rounding.
return function(expected, actual)
  local close = #expected == #actual
  for index = 1, #expected do
    close = close and math.abs(expected[index] - actual[index]) <= 1e-9 * math.max(1, math.abs(expected[index]))
  end
  if not close then
    error(("expected about %s, got %s"):format(json.encode(expected), json.encode(actual)), 2)
  end
end
