// A net of any shape in the engine's integers, for self-play. It must agree with src/eval.
//
// One warp runs the first layer for each position. Half of it serves each side, and in each block
// of 128 units a lane has four neighbours from the first half and their partners from the second.
#pragma once

#include "inputs.h"

constexpr int HIDDEN_ONE = 255, OUTPUT_ONE = 128, ACTIVATION_ONE = 128, HEAD_WEIGHT_ONE = 64;
// The product of two units, divided by this, is an activation.
constexpr int PRODUCT_DIVISOR = 512;
constexpr int COLUMNS = WARP / 2;
// Each weight is raised by this, so that several can be summed in one word.
constexpr int OFFSET = 128;

DEVICE int weight_in(u32 word, int place) { return int(word >> 8 * place & 255) - OFFSET; }

// One lane's weights in a block.
struct alignas(8) Share {
    u32 halves[2];
};

// The trainer lays each block out so that a lane reads its share at once.
struct Table {
    const Share* shares;
    int blocks;

    [[nodiscard]] DEVICE Share at(int row, int block, int column) const {
        return shares[(row * blocks + block) * COLUMNS + column];
    }
};

// A layer of the head. Its weights are by bucket, output and input.
struct Dense {
    const u8 *weights, *bias;
    int inputs, outputs;
};

struct Net {
    // A set that the net does not use has no blocks.
    Table tables[INPUT_SETS];
    Table bias, output;
    const u8* output_bias;
    Dense head[MAX_HEAD_LAYERS];
    int head_layers, sees_field;
};

// One lane's hidden units in a block, clipped.
struct Hidden {
    int units[2][4];

    DEVICE Hidden(const Net& net, const Inputs& inputs, int side, int block, int column) {
        // The odd bytes are summed apart, and what is left of the words' sum is the even ones.
        u32 words[2] = {}, odd[2] = {};
        int rows = 0;
        const auto add_share = [&](const Share share) {
            UNROLL for (int i = 0; i < 2; i++) {
                words[i] += share.halves[i], odd[i] += odd_bytes(share.halves[i]);
            }
            rows++;
        };
        add_share(net.bias.at(0, block, column));
        UNROLL for (int set = 0; set < INPUT_SETS; set++) {
            const Table table = net.tables[set];
            if (block >= table.blocks) continue;
            for_rows(inputs, set, side, net.sees_field,
                     [&](int row) { add_share(table.at(row, block, column)); });
        }
        UNROLL for (int i = 0; i < 2; i++) {
            const u32 even = words[i] - (odd[i] << 8);
            UNROLL for (int place = 0; place < 4; place++) {
                const int sum = u16((place % 2 == 0 ? even : odd[i]) >> 16 * (place / 2));
                units[i][place] = clamped(sum - OFFSET * rows, 0, HIDDEN_ONE);
            }
        }
    }
};

// One lane's part of the output, and of the head's inputs.
DEVICE void run_first_layer(const Net& net, Inputs& inputs, int lane) {
    const int side = lane / COLUMNS, column = lane % COLUMNS, blocks = net.output.blocks;
    int total = 0;
    for (int block = 0; block < blocks; block++) {
        const Hidden hidden(net, inputs, side, block, column);
        const Share output = net.output.at(2 * bucket(inputs) + side, block, column);
        u32 products = 0;
        UNROLL for (int place = 0; place < 4; place++) {
            const int first = hidden.units[0][place], second = hidden.units[1][place];
            total += first * first * weight_in(output.halves[0], place) +
                     second * second * weight_in(output.halves[1], place);
            products |= u32(first * second) / PRODUCT_DIVISOR << 8 * place;
        }
        if (net.head_layers > 0)
            inputs.products[(side * blocks + block) * COLUMNS + column] = products;
    }
    store_warp_sum(inputs.total, lane, total);
}

// The outputs of a layer of the head that fall to one of `COLUMNS` threads.
DEVICE void run_head_layer(const Net& net, Inputs& inputs, int layer, int column) {
    struct alignas(16) Words {
        u32 at[4];
    };
    const Dense dense = net.head[layer];
    const void* activations = inputs.products;
    if (layer > 0) activations = inputs.activations[layer - 1];
    for (int output = column; output < dense.outputs; output += COLUMNS) {
        const int row = bucket(inputs) * dense.outputs + output;
        const auto* weights = reinterpret_cast<const Words*>(dense.weights + row * dense.inputs);
        u32 products = 0, sum = 0;
        for (int i = 0; i < dense.inputs / int(sizeof(Words)); i++) {
            const Words these = static_cast<const Words*>(activations)[i], by = weights[i];
            UNROLL for (int word = 0; word < 4; word++) {
                products = dot_bytes(these.at[word], by.at[word], products);
                sum = dot_bytes(these.at[word], 0x01010101, sum);
            }
        }
        const int total =
            int(products - OFFSET * sum) + (dense.bias[row] - OFFSET) * ACTIVATION_ONE;
        const int activation = clamped(total / HEAD_WEIGHT_ONE, 0, ACTIVATION_ONE - 1);
        if (layer + 1 == net.head_layers) inputs.head = total;
        else inputs.activations[layer][output] = u8(activation);
    }
}

// The two nets of a match, or the same one twice.
struct Nets {
    const Net* nets;
    // Of either: the most layers in a head, and a bit for each input set in use.
    int head_layers;
    u32 sets;

    void run(Inputs* inputs, size_t length, int stream) const {
        const Net* both = nets;
        const auto run_lane = [=] KERNEL(size_t index) {
            Inputs& these = inputs[index / WARP];
            if (these.piece_count > 0) run_first_layer(both[these.net], these, int(index % WARP));
        };
        for_each(length * WARP, run_lane, stream);
        for (int layer = 0; layer < head_layers; layer++) {
            const auto run_column = [=] KERNEL(size_t index) {
                Inputs& these = inputs[index / COLUMNS];
                if (these.piece_count > 0 && layer < both[these.net].head_layers)
                    run_head_layer(both[these.net], these, layer, int(index % COLUMNS));
            };
            for_each(length * COLUMNS, run_column, stream);
        }
    }

    // The logarithm of the odds of scoring, once the net has run.
    [[nodiscard]] DEVICE float logit(const Inputs& inputs) const {
        if (inputs.piece_count == 0) return 0;
        const Net& net = nets[inputs.net];
        const int bias = net.output_bias[bucket(inputs)] - OFFSET;
        const int head = net.head_layers > 0 ? inputs.head : 0;
        return (float(inputs.total) / (HIDDEN_ONE * OUTPUT_ONE) + float(bias)) / HIDDEN_ONE +
               float(head) / (ACTIVATION_ONE * HEAD_WEIGHT_ONE);
    }
};
