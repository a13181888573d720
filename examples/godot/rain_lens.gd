extends SubViewport
## Draws rain on the glasses over a frame. Show the result with [method Viewport.get_texture].
##
## Godot draws a viewport before its parent, so the nesting gives the order: Quarter, Sixteenth, and then the lens.

@onready var quarter: SubViewport = $Sixteenth/Quarter
@onready var sixteenth: SubViewport = $Sixteenth
@onready var _drops: ShaderMaterial = $Image.material


## Takes linear light, such as the texture of the viewport that holds the game. Call it again after a resize.
func set_frame(frame: Texture2D) -> void:
	_draw_into(quarter, frame, 4)
	_draw_into(sixteenth, quarter.get_texture(), 4)
	_draw_into(self, frame, 1)
	_drops.set_shader_parameter("quarter", quarter.get_texture())
	_drops.set_shader_parameter("sixteenth", sixteenth.get_texture())


## Sets wetness, edge, reach, opacity or seed.
func set_parameter(parameter: StringName, value: Variant) -> void:
	_drops.set_shader_parameter(parameter, value)


func _draw_into(viewport: SubViewport, source: Texture2D, shrink: int) -> void:
	viewport.size = Vector2i((source.get_size() / shrink).ceil())
	viewport.get_node("Image").texture = source
