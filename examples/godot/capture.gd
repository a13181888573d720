extends TextureRect
## Draws the lens over a kit's frame, saves each stage as an EXR, and quits: godot --path . -- KIT OUT


func _ready() -> void:
	var folders := OS.get_cmdline_user_args()
	var problem := "usage: godot --path PROJECT -- KIT OUT"
	if folders.size() == 2:
		problem = await _capture(folders[0], folders[1])
	if problem:
		printerr(problem)
	get_tree().quit(2 if problem else 0)


## Returns what went wrong, if anything did.
func _capture(kit: String, out: String) -> String:
	if DisplayServer.get_name() == "headless":
		return "--headless draws nothing: use a display, such as Xvfb"

	# Read as a file and not as a resource, so that the importer cannot compress it.
	var frame := Image.load_from_file(kit.path_join("input.exr"))
	var config: Variant = JSON.parse_string(FileAccess.get_file_as_string(kit.path_join("config.json")))
	if frame == null or config is not Dictionary:
		return "%s is not a kit from 'rainbench export lens'" % kit

	# The file holds 32-bit floats, which not every GPU can filter. Its values are half floats already.
	frame.convert(Image.FORMAT_RGBAH)
	# JSON gives floats, and one of 2^31 or more does not reach a uint uniform intact.
	config["seed"] = int(config["seed"])

	var lens := $RainLens
	lens.set_frame(ImageTexture.create_from_image(frame))
	for parameter: String in config:
		lens.set_parameter(parameter, config[parameter])
	texture = lens.get_texture()
	await RenderingServer.frame_post_draw

	var stages := {"quarter.exr": lens.quarter, "sixteenth.exr": lens.sixteenth, "lens.exr": lens}
	for file: String in stages:
		if stages[file].get_texture().get_image().save_exr(out.path_join(file)) != OK:
			return "could not save %s" % out.path_join(file)
	return ""
