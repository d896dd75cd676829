-- Godot sources for the import benchmark.

local LAMP = [[
[gd_scene format=3]
[node name="Lamp" type="Node3D"]
[node name="Bulb" type="OmniLight3D" parent="."]
]]

local START = [[
[gd_scene format=3]
[ext_resource type="PackedScene" path="res://lamp.tscn" id="1"]
[sub_resource type="BoxMesh" id="Box"]
[node name="City" type="Node3D"]
]]

local BLOCK = [=[
[node name="Block#" type="StaticBody3D" parent="." groups=["blocks"]]
transform = Transform3D(0.866025, 0, 0.5, 0, 1, 0, -0.5, 0, 0.866025, #.5, 0, -#.25)
metadata/district = "north"

[node name="Wall" type="MeshInstance3D" parent="Block#"]
transform = Transform3D(4, 0, 0, 0, 3, 0, 0, 0, 1, 0, 1.5, 0)
mesh = SubResource("Box")

[node name="Lamp" parent="Block#" instance=ExtResource("1")]
transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 2, 0, 1)

[node name="Bulb" parent="Block#/Lamp" index="0"]
light_energy = #.5

]=]

return {
  ["Godot scene"] = function(count)
    local parts = { START }
    for block = 1, count // 4 do
      parts[#parts + 1] = BLOCK:gsub("#", block)
    end
    return { ["city.tscn"] = table.concat(parts), ["lamp.tscn"] = LAMP }
  end,
}
