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
    weights.one = fma(5.619208, r8, fma(-12.137596, r7, fma(6.185279, r6, 1.0303425 * r4)));
    weights.x5 = -52.474285 * r6;
    float r5 = r4 * r;
    weights.w = fma(11.915181, r5, fma(-17.993929, r3, fma(9.844147, r2, fma(-0.6241422, r, 0.20419656))));
    weights.w = fma(-3.5929382, r7, weights.w);
    weights.w_x4 = fma(30.022095, r6, fma(30.59811, r5, fma(-7.856016, r2, 1.229764 * r)));
    weights.w3_x = fma(-11.635084, r3, fma(9.737025, r2, fma(-2.6236653, r, -0.060070843)));
    weights.w3_x = fma(0.5825957, r8, weights.w3_x);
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
        weights.one = fma(0.34067705, r2_d, fma(-0.008516753, r_d, fma(4.293172e-5, d, weights.one)));
        weights.one = fma(-13.663684, r5_d, fma(11.871332, r4_d, fma(-4.1034617, r3_d, weights.one)));
        weights.one = fma(-0.010569991, r_d2, fma(0.00029689862, d2, fma(5.611175, r6_d, weights.one)));
        weights.one = fma(-1.6316701, r4_d2, fma(1.6422101, r3_d2, fma(-0.00016924787, r2_d2, weights.one)));
        weights.one = fma(-3.1626496, r6_d8, fma(2.3473864, r5_d8, weights.one));
        float r6_d2 = r6 * d2;
        weights.e = fma(-5.932322, r5, fma(12.399398, r4, fma(-6.5238724, r3, weights.e)));
        weights.e = fma(-1.513609, r6_d2, fma(0.6858226, r_d, weights.e));
        float r5_d2 = r5 * d2;
        float r5_d4 = r5 * d4;
        float r6_d4 = r6 * d4;
        weights.x = fma(-4.8229547, r5_d2, fma(-6.7539163, r6_d, fma(8.304189, r5_d, weights.x)));
        weights.x = fma(8.164417, r6_d4, fma(-4.369187, r5_d4, weights.x));
        float r4_d4 = r4 * d4;
        weights.x4_e = fma(27.236715, r4, fma(-16.912264, r2, fma(2.8884263, r, weights.x4_e)));
        weights.x4_e = fma(45.698875, r6_d2, fma(-63.933014, r6_d, fma(13.476057, r3_d, weights.x4_e)));
        weights.x4_e = fma(-16.41444, r4_d4, weights.x4_e);
        weights.x5 = fma(-168.40451, r6_d2, fma(18.21763, r5_d2, fma(167.89137, r6_d, weights.x5)));
        weights.x5 = fma(58.15246, r6_d4, fma(-22.549854, r5_d4, weights.x5));
        weights.w = fma(1.4685735, r3_d2, fma(-0.55952966, r_d2, fma(-1.704075, r2_d, weights.w)));
        weights.w = fma(3.3570347, r6_d2, weights.w);
        weights.w_x4 = fma(-125.91245, r6_d, fma(-33.551735, r5_d, fma(8.59471, r2_d, weights.w_x4)));
        weights.w_x4 = fma(98.43037, r6_d2, weights.w_x4);
        weights.w2_x4 = fma(11.493739, r2_d, fma(-9.972861, r_d, fma(0.5797705, d, weights.w2_x4)));
        weights.w2_x4 = fma(-17.18223, r6_d8, fma(0.5253543, r_d2, weights.w2_x4));
        weights.w3_x = fma(41.394024, r3_d, fma(-10.640722, r_d, fma(-0.7179205, d, weights.w3_x)));
        weights.w3_x = fma(-26.928764, r5_d2, fma(2.1739116, d2, fma(-11.306681, r4_d, weights.w3_x)));
        float r3_d8 = r3 * d8;
        weights.w3_x2 = fma(-19.341484, r5_d, fma(-41.773335, r2_d, fma(28.565107, r_d, weights.w3_x2)));
        weights.w3_x2 = fma(96.73012, r5_d2, fma(-7.832927, r2_d2, fma(-2.1534796, d2, weights.w3_x2)));
        weights.w3_x2 = fma(26.691154, r6_d8, fma(3.7046313, r3_d8, fma(-68.03123, r6_d4, weights.w3_x2)));
        float r4_d8 = r4 * d8;
        weights.w4_x = fma(37.90103, r3_d2, fma(10.55399, r2_d, fma(-5.6268177, r_d, weights.w4_x)));
        weights.w4_x = fma(26.375511, r5_d4, fma(57.499874, r5_d2, fma(-115.89028, r4_d2, weights.w4_x)));
        weights.w4_x = fma(-8.731182, r4_d8, weights.w4_x);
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
    weights.x5 = fma(-4.6703157, r5, fma(5.464567, r3, fma(-2.491374, r2, 1.0045688)));
    weights.w = 0.0;
    weights.w_x4 = fma(-0.8986668, r, -0.2755906);
    weights.w3_x = 0.24358334;
    weights.e = 0.0;
    weights.x = 0.0;
    weights.x4_e = 0.0;
    weights.w2_x4 = 0.0;
    weights.w3_x2 = 0.0;
    weights.w4_x = 0.0;
    if (anisotropic) {
        weights.one = fma(-0.009831839, d, weights.one);
        float d2 = d * d;
        float d4 = d2 * d2;
        float r_d4 = r * d4;
        float r2_d4 = r2 * d4;
        float r3_d4 = r3 * d4;
        weights.e = fma(-4.0153584, r3_d4, fma(4.802918, r2_d4, fma(-1.0579515, r_d4, weights.e)));
        float r4_d2 = r4 * d2;
        float r5_d2 = r5 * d2;
        float d8 = d4 * d4;
        float r3_d8 = r3 * d8;
        weights.x = fma(-0.21711965, r3_d8, fma(-2.0569625, r5_d2, fma(1.7426766, r4_d2, weights.x)));
        float r2_d = r2 * d;
        weights.x4_e = fma(0.6996365, r2_d, fma(-6.994265, r2, fma(8.035246, r, -2.4227648 + weights.x4_e)));
        weights.x4_e = fma(6.3129373, r_d4, fma(-2.5480974, d4, weights.x4_e));
        float r_d = r * d;
        float r3_d = r3 * d;
        float r4_d = r4 * d;
        float r5_d = r5 * d;
        weights.x5 = fma(-35.809814, r4_d, fma(8.330119, r3_d, fma(0.26167023, r_d, weights.x5)));
        weights.x5 = fma(31.23662, r5_d, weights.x5);
        float r4_d4 = r4 * d4;
        weights.w = fma(3.6218224, r3_d, fma(-2.0924344, r_d, fma(0.7857122, d, weights.w)));
        weights.w = fma(5.2805486, r4_d4, fma(-4.889328, r3_d4, fma(-2.2137823, r4_d, weights.w)));
        float r6 = r4 * r2;
        float r6_d = r6 * d;
        float r_d2 = r * d2;
        weights.w_x4 = fma(30.251375, r3_d, fma(-14.942825, r2_d, fma(-0.886035, d, weights.w_x4)));
        weights.w_x4 = fma(-17.423672, r5_d2, fma(2.7187726, r_d2, fma(-7.700745, r6_d, weights.w_x4)));
        weights.w_x4 = fma(1.014674, r_d4, weights.w_x4);
        weights.w2_x4 = fma(-5.653869, r_d2, fma(-23.716055, r3_d, fma(12.664446, r_d, weights.w2_x4)));
        weights.w2_x4 = fma(24.058004, r5_d2, weights.w2_x4);
        weights.w3_x = fma(3.1479163, r4_d, fma(-7.270079, r2_d, fma(2.6188974, r_d, weights.w3_x)));
        weights.w3_x = fma(2.585845, r4_d4, weights.w3_x);
        float r5_d4 = r5 * d4;
        weights.w3_x2 = fma(-12.094948, r3_d, fma(30.474478, r2_d, fma(-14.543384, r_d, weights.w3_x2)));
        weights.w3_x2 = fma(-5.7537646, r5_d4, weights.w3_x2);
        float r2_d2 = r2 * d2;
        weights.w4_x = fma(-3.9980776, r2_d2, fma(3.2636352, r_d2, weights.w4_x));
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
    float sum = fma(15.449821, r6, fma(-13.350306, r5, fma(5.669458, r4, 0.0645312 * r3)));
    sum = fma(2.778797, r8, fma(-10.02097, r7, sum));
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
        sum = fma(-7.5573535, r3_d, fma(0.61650527, r2_d, fma(-0.018463293, r_d, fma(0.00017431653, d, sum))));
        sum = fma(-64.5405, r7_d, fma(98.23435, r6_d, fma(-77.30074, r5_d, fma(33.572277, r4_d, sum))));
        sum = fma(4.88625, r3_d2, fma(-0.28256282, r2_d2, fma(0.00015367536, d2, fma(16.989689, r8_d, sum))));
        sum = fma(3.804783, r8_d2, fma(-18.190584, r6_d2, fma(26.63314, r5_d2, fma(-16.771708, r4_d2, sum))));
        sum = fma(-0.50366306, r8_d8, fma(0.12912844, r4_d8, fma(0.16669235, r3_d4, sum)));
    }
    return sum;
}

float fitted_mean_b(float r, float d, bool anisotropic) {
    float r2 = r * r;
    float r3 = r2 * r;
    float r4 = r2 * r2;
    float r6 = r4 * r2;
    float sum = fma(0.03893279, r4, fma(0.21032512, r3, fma(-0.2408877, r2, 0.052533433)));
    sum = fma(-0.05694748, r6, sum);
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
        sum = fma(0.19880256, r4_d, fma(-0.13362147, r2_d, fma(0.049830228, r_d, fma(-0.012570212, d, sum))));
        sum = fma(-0.28976053, r4_d2, fma(0.21706723, r3_d2, fma(0.0034920366, d2, fma(-0.09009277, r7_d, sum))));
        sum = fma(-0.013309837, r_d8, sum);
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
    float sum = fma(weights.w_x4, w_x4, fma(weights.w, w, fma(weights.x5, x5, weights.one)));
    sum = fma(weights.w3_x, w3_x, sum);
    if (anisotropic) {
        float x4_e = x4 * e;
        float w2_x4 = w2 * x4;
        float w3_x2 = w3 * x2;
        float w4 = w2 * w2;
        float w4_x = w4 * x;
        sum = fma(weights.w2_x4, w2_x4, fma(weights.x4_e, x4_e, fma(weights.x, x, fma(weights.e, e, sum))));
        sum = fma(weights.w4_x, w4_x, fma(weights.w3_x2, w3_x2, sum));
    }
    return sum;
}

GgxWeights combine_ggx_weights(float a, GgxWeights first, float b, GgxWeights second) {
    GgxWeights weights;
    weights.one = fma(a, first.one, b * second.one);
    weights.x5 = fma(a, first.x5, b * second.x5);
    weights.w = fma(a, first.w, b * second.w);
    weights.w_x4 = fma(a, first.w_x4, b * second.w_x4);
    weights.w3_x = fma(a, first.w3_x, b * second.w3_x);
    weights.e = fma(a, first.e, b * second.e);
    weights.x = fma(a, first.x, b * second.x);
    weights.x4_e = fma(a, first.x4_e, b * second.x4_e);
    weights.w2_x4 = fma(a, first.w2_x4, b * second.w2_x4);
    weights.w3_x2 = fma(a, first.w3_x2, b * second.w3_x2);
    weights.w4_x = fma(a, first.w4_x, b * second.w4_x);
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
    weights.one = fma(0.003623381, r7, fma(-0.036438856, r3, 0.042842932));
    weights.x5 = fma(8.013776, r3, fma(-2.099714, r2, 0.9630161));
    weights.w_x3 = fma(-3.6845026, r3, fma(-1.6274415, r, -0.28319514));
    weights.w2_x = fma(0.8287788, r, 0.22960937);
    weights.x2 = 0.0;
    weights.x5_e = 0.0;
    weights.w_x_e = 0.0;
    weights.w_x2 = 0.0;
    weights.w2_x4 = 0.0;
    if (anisotropic) {
        float d2 = d * d;
        weights.one = fma(0.020449849, d2, fma(-0.020207142, d, weights.one));
        float r2_d = r2 * d;
        float r3_d = r3 * d;
        float r4_d = r4 * d;
        float r2_d2 = r2 * d2;
        float r3_d2 = r3 * d2;
        float r4_d2 = r4 * d2;
        weights.x2 = fma(10.52458, r4_d, fma(-16.455542, r3_d, fma(6.403798, r2_d, weights.x2)));
        weights.x2 = fma(-11.930694, r4_d2, fma(16.909756, r3_d2, fma(-6.046521, r2_d2, weights.x2)));
        float d4 = d2 * d2;
        float r4_d4 = r4 * d4;
        float r5 = r4 * r;
        float r5_d4 = r5 * d4;
        weights.x5 = fma(8.951132, r2_d2, fma(-4.585897, r3_d, fma(-7.7201056, r2_d, weights.x5)));
        weights.x5 = fma(11.437144, r5_d4, fma(-13.009645, r4_d4, weights.x5));
        float r_d4 = r * d4;
        float r2_d4 = r2 * d4;
        weights.x5_e = fma(-9.329575, r_d4, fma(-0.13965774, d, fma(3.2575142, r, -1.5523285 + weights.x5_e)));
        weights.x5_e = fma(-18.876755, r4_d4, fma(25.335169, r2_d4, weights.x5_e));
        float r3_d4 = r3 * d4;
        weights.w_x_e = fma(0.5063679, r3_d2, fma(0.9681725, d, -0.4474966 + weights.w_x_e));
        weights.w_x_e = fma(-2.1111295, r3_d4, weights.w_x_e);
        float r_d = r * d;
        float r5_d = r5 * d;
        float r_d2 = r * d2;
        weights.w_x2 = fma(-11.675088, r5_d, fma(14.324307, r4_d, fma(3.8542542, r_d, weights.w_x2)));
        weights.w_x2 = fma(-6.476564, r2_d4, fma(-11.40635, r_d2, fma(1.8410032, d2, weights.w_x2)));
        weights.w_x2 = fma(14.216613, r3_d4, weights.w_x2);
        weights.w_x3 = fma(10.402135, r2_d4, fma(8.425319, r_d2, fma(-1.8488908, d2, weights.w_x3)));
        weights.w_x3 = fma(-19.511766, r3_d4, weights.w_x3);
        weights.w2_x = fma(3.5548584, r4_d, fma(-6.060534, r2_d, fma(-0.88129044, d, weights.w2_x)));
        weights.w2_x = fma(3.1692622, r_d2, weights.w2_x);
        float r5_d2 = r5 * d2;
        float r6 = r4 * r2;
        float d8 = d4 * d4;
        float r6_d8 = r6 * d8;
        weights.w2_x4 = fma(14.63971, r2_d, fma(-3.798995, r_d, fma(0.7965518, d, weights.w2_x4)));
        weights.w2_x4 = fma(5.15358, r6_d8, fma(-4.944698, r5_d2, fma(-8.752651, r2_d2, weights.w2_x4)));
    }
    return weights;
}

float fitted_mean_coat(float r, float d, bool anisotropic) {
    float r2 = r * r;
    float r3 = r2 * r;
    float r4 = r2 * r2;
    float r6 = r4 * r2;
    float sum = fma(0.10879636, r4, fma(0.10195602, r3, fma(-0.21655099, r2, 0.08958897)));
    sum = fma(-0.0673104, r6, sum);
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
        sum = fma(2.6715586, r4_d, fma(-1.0904205, r3_d, fma(0.12217682, r_d, fma(-0.026840419, d, sum))));
        sum = fma(-0.0594547, r_d2, fma(0.025396572, d2, fma(0.5315574, r7_d, fma(-2.187359, r5_d, sum))));
        sum = fma(-0.12977776, r7_d8, fma(0.13068108, r2_d4, fma(-0.05849187, r_d4, sum)));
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
    float sum = fma(weights.w2_x, w2_x, fma(weights.w_x3, w_x3, fma(weights.x5, x5, weights.one)));
    if (anisotropic) {
        float x5_e = x5 * e;
        float x_e = x * e;
        float w_x_e = w * x_e;
        float w_x2 = w * x2;
        float w2_x4 = w2 * x4;
        sum = fma(weights.w_x_e, w_x_e, fma(weights.x5_e, x5_e, fma(weights.x2, x2, sum)));
        sum = fma(weights.w2_x4, w2_x4, fma(weights.w_x2, w_x2, sum));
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
    weights.one = fma(0.29972368, p3, fma(-0.48973557, p, 0.23868532));
    float p4 = p2 * p2;
    float p5 = p4 * p;
    weights.u = fma(1.6264703, p5, fma(-3.007911, p3, fma(1.1031542, p, 0.2871566)));
    weights.u2 = fma(-13.22006, p5, 6.54127 * p3);
    weights.u3 = 19.30765 * p5;
    weights.u4 = -9.143639 * p4;
    return weights;
}

float fitted_mean_sheen(float p) {
    float p2 = p * p;
    float p3 = p2 * p;
    float sum = fma(-0.1478733, p3, fma(0.20738325, p2, fma(-0.33118004, p, 0.30253363)));
    return sum;
}

float sheen_weighted_sum(SheenWeights weights, float u) {
    float u2 = u * u;
    float u3 = u2 * u;
    float u4 = u2 * u2;
    float sum = fma(weights.u4, u4, fma(weights.u3, u3, fma(weights.u2, u2, fma(weights.u, u, weights.one))));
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
    float sum = fma(-2.241668, q4_v2, fma(0.799632, q3_v, fma(-0.49664748, q4, 0.044288594)));
    sum = fma(0.81194067, q3_v3, fma(1.3514538, q_v3, sum));
    return sum;
}

// For a mean over the hemisphere: xyz is a direction in the base's tangent frame, and w its weight.
const int MEAN_DIRECTION_COUNT = 3;
const vec4 MEAN_DIRECTIONS[MEAN_DIRECTION_COUNT] = vec4[](
    vec4(0.700923, 0.700923, 0.131961, 0.065916),
    vec4(-0.617060, 0.617060, 0.488337, 0.418400),
    vec4(0.336248, 0.336248, 0.879702, 0.515684));

#endif
