fn fragment(input: Fragment) -> vec4f {
    return image(input.uv) * input.color;
}
