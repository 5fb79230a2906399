// Written by `cargo run --example fit_albedo`; do not edit. albedo.glsl defines the variables.
// A name such as w3_x stands for w^3 x.
#ifndef ALBEDO_FIT_GLSL
#define ALBEDO_FIT_GLSL

const float ALBEDO_W_OFFSET = -0.8;
const float ALBEDO_X_SLOPE = 1.1;

struct GgxWeights {
    float one, x5, w, w_x4, w3_x, e, x, x4_e, w2_x4, w3_x2, w4_x;
};

GgxWeights fitted_m_weights(float r, float d, bool anisotropic) {
    GgxWeights weights;
    float r2 = r * r;
    float r4 = r2 * r2;
    float r6 = r4 * r2;
    float r3 = r2 * r;
    float r7 = r4 * r3;
    float r8 = r4 * r4;
    weights.one = 1.0303425 * r4 + 6.185279 * r6 - 12.137596 * r7 + 5.619208 * r8;
    weights.x5 = -52.474285 * r6;
    float r5 = r4 * r;
    weights.w = 0.20419656 - 0.6241422 * r + 9.844147 * r2 - 17.993929 * r3 + 11.915181 * r5 - 3.5929382 * r7;
    weights.w_x4 = 1.229764 * r - 7.856016 * r2 + 30.59811 * r5 + 30.022095 * r6;
    weights.w3_x = -0.060070843 - 2.6236653 * r + 9.737025 * r2 - 11.635084 * r3 + 0.5825957 * r8;
    weights.e = 0.0;
    weights.x = 0.0;
    weights.x4_e = 0.0;
    weights.w2_x4 = 0.0;
    weights.w3_x2 = 0.0;
    weights.w4_x = 0.0;
    if (anisotropic) {
        float r_d = r * d;
        float r2_d = r2 * d;
        float r3_d = r3 * d;
        float r4_d = r4 * d;
        float r5_d = r5 * d;
        float r6_d = r6 * d;
        float d2 = d * d;
        float r_d2 = r * d2;
        float r2_d2 = r2 * d2;
        float r3_d2 = r3 * d2;
        float r4_d2 = r4 * d2;
        float d4 = d2 * d2;
        float d8 = d4 * d4;
        float r5_d8 = r5 * d8;
        float r6_d8 = r6 * d8;
        weights.one += 4.293172e-5 * d - 0.008516753 * r_d + 0.34067705 * r2_d - 4.1034617 * r3_d + 11.871332 * r4_d
            - 13.663684 * r5_d + 5.611175 * r6_d + 0.00029689862 * d2 - 0.010569991 * r_d2 - 0.00016924787 * r2_d2
            + 1.6422101 * r3_d2 - 1.6316701 * r4_d2 + 2.3473864 * r5_d8 - 3.1626496 * r6_d8;
        float r6_d2 = r6 * d2;
        weights.e += -6.5238724 * r3 + 12.399398 * r4 - 5.932322 * r5 + 0.6858226 * r_d - 1.513609 * r6_d2;
        float r5_d2 = r5 * d2;
        float r5_d4 = r5 * d4;
        float r6_d4 = r6 * d4;
        weights.x += 8.304189 * r5_d - 6.7539163 * r6_d - 4.8229547 * r5_d2 - 4.369187 * r5_d4 + 8.164417 * r6_d4;
        float r4_d4 = r4 * d4;
        weights.x4_e += 2.8884263 * r - 16.912264 * r2 + 27.236715 * r4 + 13.476057 * r3_d - 63.933014 * r6_d
            + 45.698875 * r6_d2 - 16.41444 * r4_d4;
        weights.x5 += 167.89137 * r6_d + 18.21763 * r5_d2 - 168.40451 * r6_d2 - 22.549854 * r5_d4 + 58.15246 * r6_d4;
        weights.w += -1.704075 * r2_d - 0.55952966 * r_d2 + 1.4685735 * r3_d2 + 3.3570347 * r6_d2;
        weights.w_x4 += 8.59471 * r2_d - 33.551735 * r5_d - 125.91245 * r6_d + 98.43037 * r6_d2;
        weights.w2_x4 += 0.5797705 * d - 9.972861 * r_d + 11.493739 * r2_d + 0.5253543 * r_d2 - 17.18223 * r6_d8;
        weights.w3_x += -0.7179205 * d - 10.640722 * r_d + 41.394024 * r3_d - 11.306681 * r4_d + 2.1739116 * d2
            - 26.928764 * r5_d2;
        float r3_d8 = r3 * d8;
        weights.w3_x2 += 28.565107 * r_d - 41.773335 * r2_d - 19.341484 * r5_d - 2.1534796 * d2 - 7.832927 * r2_d2
            + 96.73012 * r5_d2 - 68.03123 * r6_d4 + 3.7046313 * r3_d8 + 26.691154 * r6_d8;
        float r4_d8 = r4 * d8;
        weights.w4_x += -5.6268177 * r_d + 10.55399 * r2_d + 37.90103 * r3_d2 - 115.89028 * r4_d2 + 57.499874 * r5_d2
            + 26.375511 * r5_d4 - 8.731182 * r4_d8;
    }
    return weights;
}

GgxWeights fitted_b_weights(float r, float d, bool anisotropic) {
    GgxWeights weights;
    weights.one = 0.0038635489;
    float r2 = r * r;
    float r3 = r2 * r;
    float r4 = r2 * r2;
    float r5 = r4 * r;
    weights.x5 = 1.0045688 - 2.491374 * r2 + 5.464567 * r3 - 4.6703157 * r5;
    weights.w = 0.0;
    weights.w_x4 = -0.2755906 - 0.8986668 * r;
    weights.w3_x = 0.24358334;
    weights.e = 0.0;
    weights.x = 0.0;
    weights.x4_e = 0.0;
    weights.w2_x4 = 0.0;
    weights.w3_x2 = 0.0;
    weights.w4_x = 0.0;
    if (anisotropic) {
        weights.one += -0.009831839 * d;
        float d2 = d * d;
        float d4 = d2 * d2;
        float r_d4 = r * d4;
        float r2_d4 = r2 * d4;
        float r3_d4 = r3 * d4;
        weights.e += -1.0579515 * r_d4 + 4.802918 * r2_d4 - 4.0153584 * r3_d4;
        float r4_d2 = r4 * d2;
        float r5_d2 = r5 * d2;
        float d8 = d4 * d4;
        float r3_d8 = r3 * d8;
        weights.x += 1.7426766 * r4_d2 - 2.0569625 * r5_d2 - 0.21711965 * r3_d8;
        float r2_d = r2 * d;
        weights.x4_e += -2.4227648 + 8.035246 * r - 6.994265 * r2 + 0.6996365 * r2_d - 2.5480974 * d4
            + 6.3129373 * r_d4;
        float r_d = r * d;
        float r3_d = r3 * d;
        float r4_d = r4 * d;
        float r5_d = r5 * d;
        weights.x5 += 0.26167023 * r_d + 8.330119 * r3_d - 35.809814 * r4_d + 31.23662 * r5_d;
        float r4_d4 = r4 * d4;
        weights.w += 0.7857122 * d - 2.0924344 * r_d + 3.6218224 * r3_d - 2.2137823 * r4_d - 4.889328 * r3_d4
            + 5.2805486 * r4_d4;
        float r6 = r4 * r2;
        float r6_d = r6 * d;
        float r_d2 = r * d2;
        weights.w_x4 += -0.886035 * d - 14.942825 * r2_d + 30.251375 * r3_d - 7.700745 * r6_d + 2.7187726 * r_d2
            - 17.423672 * r5_d2 + 1.014674 * r_d4;
        weights.w2_x4 += 12.664446 * r_d - 23.716055 * r3_d - 5.653869 * r_d2 + 24.058004 * r5_d2;
        weights.w3_x += 2.6188974 * r_d - 7.270079 * r2_d + 3.1479163 * r4_d + 2.585845 * r4_d4;
        float r5_d4 = r5 * d4;
        weights.w3_x2 += -14.543384 * r_d + 30.474478 * r2_d - 12.094948 * r3_d - 5.7537646 * r5_d4;
        float r2_d2 = r2 * d2;
        weights.w4_x += 3.2636352 * r_d2 - 3.9980776 * r2_d2;
    }
    return weights;
}

float fitted_mean_m(float r, float d, bool anisotropic) {
    float r2 = r * r;
    float r3 = r2 * r;
    float r4 = r2 * r2;
    float r5 = r4 * r;
    float r6 = r4 * r2;
    float r7 = r4 * r3;
    float r8 = r4 * r4;
    float sum = 0.0645312 * r3 + 5.669458 * r4 - 13.350306 * r5 + 15.449821 * r6 - 10.02097 * r7 + 2.778797 * r8;
    if (anisotropic) {
        float r_d = r * d;
        float r2_d = r2 * d;
        float r3_d = r3 * d;
        float r4_d = r4 * d;
        float r5_d = r5 * d;
        float r6_d = r6 * d;
        float r7_d = r7 * d;
        float r8_d = r8 * d;
        float d2 = d * d;
        float r2_d2 = r2 * d2;
        float r3_d2 = r3 * d2;
        float r4_d2 = r4 * d2;
        float r5_d2 = r5 * d2;
        float r6_d2 = r6 * d2;
        float r8_d2 = r8 * d2;
        float d4 = d2 * d2;
        float r3_d4 = r3 * d4;
        float d8 = d4 * d4;
        float r4_d8 = r4 * d8;
        float r8_d8 = r8 * d8;
        sum += 0.00017431653 * d - 0.018463293 * r_d + 0.61650527 * r2_d - 7.5573535 * r3_d + 33.572277 * r4_d
            - 77.30074 * r5_d + 98.23435 * r6_d - 64.5405 * r7_d + 16.989689 * r8_d + 0.00015367536 * d2
            - 0.28256282 * r2_d2 + 4.88625 * r3_d2 - 16.771708 * r4_d2 + 26.63314 * r5_d2 - 18.190584 * r6_d2
            + 3.804783 * r8_d2 + 0.16669235 * r3_d4 + 0.12912844 * r4_d8 - 0.50366306 * r8_d8;
    }
    return sum;
}

float fitted_mean_b(float r, float d, bool anisotropic) {
    float r2 = r * r;
    float r3 = r2 * r;
    float r4 = r2 * r2;
    float r6 = r4 * r2;
    float sum = 0.052533433 - 0.2408877 * r2 + 0.21032512 * r3 + 0.03893279 * r4 - 0.05694748 * r6;
    if (anisotropic) {
        float r_d = r * d;
        float r2_d = r2 * d;
        float r4_d = r4 * d;
        float r7 = r4 * r3;
        float r7_d = r7 * d;
        float d2 = d * d;
        float r3_d2 = r3 * d2;
        float r4_d2 = r4 * d2;
        float d4 = d2 * d2;
        float d8 = d4 * d4;
        float r_d8 = r * d8;
        sum += -0.012570212 * d + 0.049830228 * r_d - 0.13362147 * r2_d + 0.19880256 * r4_d - 0.09009277 * r7_d
            + 0.0034920366 * d2 + 0.21706723 * r3_d2 - 0.28976053 * r4_d2 - 0.013309837 * r_d8;
    }
    return sum;
}

float ggx_weighted_sum(GgxWeights weights, float w, float x, float e, bool anisotropic) {
    float x2 = x * x;
    float x4 = x2 * x2;
    float x5 = x4 * x;
    float w_x4 = w * x4;
    float w2 = w * w;
    float w3 = w2 * w;
    float w3_x = w3 * x;
    float sum = weights.one + weights.x5 * x5 + weights.w * w + weights.w_x4 * w_x4 + weights.w3_x * w3_x;
    if (anisotropic) {
        float x4_e = x4 * e;
        float w2_x4 = w2 * x4;
        float w3_x2 = w3 * x2;
        float w4 = w2 * w2;
        float w4_x = w4 * x;
        sum += weights.e * e + weights.x * x + weights.x4_e * x4_e + weights.w2_x4 * w2_x4 + weights.w3_x2 * w3_x2
            + weights.w4_x * w4_x;
    }
    return sum;
}

GgxWeights combine_ggx_weights(float a, GgxWeights first, float b, GgxWeights second) {
    GgxWeights weights;
    weights.one = a * first.one + b * second.one;
    weights.x5 = a * first.x5 + b * second.x5;
    weights.w = a * first.w + b * second.w;
    weights.w_x4 = a * first.w_x4 + b * second.w_x4;
    weights.w3_x = a * first.w3_x + b * second.w3_x;
    weights.e = a * first.e + b * second.e;
    weights.x = a * first.x + b * second.x;
    weights.x4_e = a * first.x4_e + b * second.x4_e;
    weights.w2_x4 = a * first.w2_x4 + b * second.w2_x4;
    weights.w3_x2 = a * first.w3_x2 + b * second.w3_x2;
    weights.w4_x = a * first.w4_x + b * second.w4_x;
    return weights;
}

struct CoatWeights {
    float one, x5, w_x3, w2_x, x2, x5_e, w_x_e, w_x2, w2_x4;
};

CoatWeights fitted_coat_weights(float r, float d, bool anisotropic) {
    CoatWeights weights;
    float r2 = r * r;
    float r3 = r2 * r;
    float r4 = r2 * r2;
    float r7 = r4 * r3;
    weights.one = 0.042842932 - 0.036438856 * r3 + 0.003623381 * r7;
    weights.x5 = 0.9630161 - 2.099714 * r2 + 8.013776 * r3;
    weights.w_x3 = -0.28319514 - 1.6274415 * r - 3.6845026 * r3;
    weights.w2_x = 0.22960937 + 0.8287788 * r;
    weights.x2 = 0.0;
    weights.x5_e = 0.0;
    weights.w_x_e = 0.0;
    weights.w_x2 = 0.0;
    weights.w2_x4 = 0.0;
    if (anisotropic) {
        float d2 = d * d;
        weights.one += -0.020207142 * d + 0.020449849 * d2;
        float r2_d = r2 * d;
        float r3_d = r3 * d;
        float r4_d = r4 * d;
        float r2_d2 = r2 * d2;
        float r3_d2 = r3 * d2;
        float r4_d2 = r4 * d2;
        weights.x2 += 6.403798 * r2_d - 16.455542 * r3_d + 10.52458 * r4_d - 6.046521 * r2_d2 + 16.909756 * r3_d2
            - 11.930694 * r4_d2;
        float d4 = d2 * d2;
        float r4_d4 = r4 * d4;
        float r5 = r4 * r;
        float r5_d4 = r5 * d4;
        weights.x5 += -7.7201056 * r2_d - 4.585897 * r3_d + 8.951132 * r2_d2 - 13.009645 * r4_d4 + 11.437144 * r5_d4;
        float r_d4 = r * d4;
        float r2_d4 = r2 * d4;
        weights.x5_e += -1.5523285 + 3.2575142 * r - 0.13965774 * d - 9.329575 * r_d4 + 25.335169 * r2_d4
            - 18.876755 * r4_d4;
        float r3_d4 = r3 * d4;
        weights.w_x_e += -0.4474966 + 0.9681725 * d + 0.5063679 * r3_d2 - 2.1111295 * r3_d4;
        float r_d = r * d;
        float r5_d = r5 * d;
        float r_d2 = r * d2;
        weights.w_x2 += 3.8542542 * r_d + 14.324307 * r4_d - 11.675088 * r5_d + 1.8410032 * d2 - 11.40635 * r_d2
            - 6.476564 * r2_d4 + 14.216613 * r3_d4;
        weights.w_x3 += -1.8488908 * d2 + 8.425319 * r_d2 + 10.402135 * r2_d4 - 19.511766 * r3_d4;
        weights.w2_x += -0.88129044 * d - 6.060534 * r2_d + 3.5548584 * r4_d + 3.1692622 * r_d2;
        float r5_d2 = r5 * d2;
        float r6 = r4 * r2;
        float d8 = d4 * d4;
        float r6_d8 = r6 * d8;
        weights.w2_x4 += 0.7965518 * d - 3.798995 * r_d + 14.63971 * r2_d - 8.752651 * r2_d2 - 4.944698 * r5_d2
            + 5.15358 * r6_d8;
    }
    return weights;
}

float fitted_mean_coat(float r, float d, bool anisotropic) {
    float r2 = r * r;
    float r3 = r2 * r;
    float r4 = r2 * r2;
    float r6 = r4 * r2;
    float sum = 0.08958897 - 0.21655099 * r2 + 0.10195602 * r3 + 0.10879636 * r4 - 0.0673104 * r6;
    if (anisotropic) {
        float r_d = r * d;
        float r3_d = r3 * d;
        float r4_d = r4 * d;
        float r5 = r4 * r;
        float r5_d = r5 * d;
        float r7 = r4 * r3;
        float r7_d = r7 * d;
        float d2 = d * d;
        float r_d2 = r * d2;
        float d4 = d2 * d2;
        float r_d4 = r * d4;
        float r2_d4 = r2 * d4;
        float d8 = d4 * d4;
        float r7_d8 = r7 * d8;
        sum += -0.026840419 * d + 0.12217682 * r_d - 1.0904205 * r3_d + 2.6715586 * r4_d - 2.187359 * r5_d
            + 0.5315574 * r7_d + 0.025396572 * d2 - 0.0594547 * r_d2 - 0.05849187 * r_d4 + 0.13068108 * r2_d4
            - 0.12977776 * r7_d8;
    }
    return sum;
}

float coat_weighted_sum(CoatWeights weights, float w, float x, float e, bool anisotropic) {
    float x2 = x * x;
    float x4 = x2 * x2;
    float x5 = x4 * x;
    float x3 = x2 * x;
    float w_x3 = w * x3;
    float w2 = w * w;
    float w2_x = w2 * x;
    float sum = weights.one + weights.x5 * x5 + weights.w_x3 * w_x3 + weights.w2_x * w2_x;
    if (anisotropic) {
        float x5_e = x5 * e;
        float x_e = x * e;
        float w_x_e = w * x_e;
        float w_x2 = w * x2;
        float w2_x4 = w2 * x4;
        sum += weights.x2 * x2 + weights.x5_e * x5_e + weights.w_x_e * w_x_e + weights.w_x2 * w_x2
            + weights.w2_x4 * w2_x4;
    }
    return sum;
}

struct SheenWeights {
    float one, u, u2, u3, u4;
};

SheenWeights fitted_sheen_weights(float p) {
    SheenWeights weights;
    float p2 = p * p;
    float p3 = p2 * p;
    weights.one = 0.23868532 - 0.48973557 * p + 0.29972368 * p3;
    float p4 = p2 * p2;
    float p5 = p4 * p;
    weights.u = 0.2871566 + 1.1031542 * p - 3.007911 * p3 + 1.6264703 * p5;
    weights.u2 = 6.54127 * p3 - 13.22006 * p5;
    weights.u3 = 19.30765 * p5;
    weights.u4 = -9.143639 * p4;
    return weights;
}

float fitted_mean_sheen(float p) {
    float p2 = p * p;
    float p3 = p2 * p;
    float sum = 0.30253363 - 0.33118004 * p + 0.20738325 * p2 - 0.1478733 * p3;
    return sum;
}

float sheen_weighted_sum(SheenWeights weights, float u) {
    float u2 = u * u;
    float u3 = u2 * u;
    float u4 = u2 * u2;
    float sum = weights.one + weights.u * u + weights.u2 * u2 + weights.u3 * u3 + weights.u4 * u4;
    return sum;
}

float fitted_conductor_excess(float q, float v) {
    float q2 = q * q;
    float q4 = q2 * q2;
    float q3 = q2 * q;
    float q3_v = q3 * v;
    float v2 = v * v;
    float q4_v2 = q4 * v2;
    float v3 = v2 * v;
    float q_v3 = q * v3;
    float q3_v3 = q3 * v3;
    float sum = 0.044288594 - 0.49664748 * q4 + 0.799632 * q3_v - 2.241668 * q4_v2 + 1.3514538 * q_v3
        + 0.81194067 * q3_v3;
    return sum;
}

// For a mean over the hemisphere: xyz is a direction in the base's tangent frame, and w its weight.
const int MEAN_DIRECTION_COUNT = 3;
const vec4 MEAN_DIRECTIONS[MEAN_DIRECTION_COUNT] = vec4[](
    vec4(0.700923, 0.700923, 0.131961, 0.065916),
    vec4(-0.617060, 0.617060, 0.488337, 0.418400),
    vec4(0.336248, 0.336248, 0.879702, 0.515684));

#endif
