fn fragment(input: Fragment) -> vec4f {
    return lit(input, image(input.uv) * input.color);
}
