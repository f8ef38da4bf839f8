rootProject.name = "clamp"
