/* Plain loops, as the yardstick for the kernels. They keep none of Arpad's options. */

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

#define GAMES int64_t games, const int32_t *white, const int32_t *black, const int8_t *halves

void elo(GAMES, double *rating, double k) {
    for (int64_t n = 0; n < games; n++) {
        double lead = rating[white[n]] - rating[black[n]];
        double change = k * (0.5 * halves[n] - 1 / (1 + exp(-lead * (M_LN10 / 400))));
        rating[white[n]] += change;
        rating[black[n]] -= change;
    }
}

typedef struct { double mu, phi, sigma; } Player;

static double f(double x, double a, double delta, double phi, double v, double tau) {
    double e = exp(x), d = phi * phi + v + e;
    return e * (delta * delta - d) / (2 * d * d) - (x - a) / (tau * tau);
}

static Player played(Player me, Player other, double score, double tau, double most_phi) {
    double g = 1 / sqrt(1 + 3 * other.phi * other.phi / (M_PI * M_PI));
    double e = 1 / (1 + exp(-g * (me.mu - other.mu)));
    double v = 1 / (g * g * e * (1 - e)), delta = v * g * (score - e);
    double a = log(me.sigma * me.sigma), A = a, B = a - tau;
    if (delta * delta > me.phi * me.phi + v)
        B = log(delta * delta - me.phi * me.phi - v);
    else
        while (f(B, a, delta, me.phi, v, tau) < 0) B -= tau;
    double fA = f(A, a, delta, me.phi, v, tau), fB = f(B, a, delta, me.phi, v, tau);
    while (fabs(B - A) > 1e-6) {
        double C = A + (A - B) * fA / (fB - fA), fC = f(C, a, delta, me.phi, v, tau);
        if (fC * fB <= 0) A = B, fA = fB; else fA /= 2;
        B = C, fB = fC;
    }
    double sigma = exp(A / 2), variance = 1 / (1 / (me.phi * me.phi + sigma * sigma) + 1 / v);
    return (Player){me.mu + variance * g * (score - e), fmin(sqrt(variance), most_phi), sigma};
}

void glicko2(GAMES, Player *players, double tau, double most_phi) {
    for (int64_t n = 0; n < games; n++) {
        Player one = players[white[n]], other = players[black[n]];
        players[white[n]] = played(one, other, 0.5 * halves[n], tau, most_phi);
        players[black[n]] = played(other, one, 1 - 0.5 * halves[n], tau, most_phi);
    }
}

/* Adults under 2400, from 2025 on. `stops` is where each month's games end. */
void fide(GAMES, const int64_t *stops, int32_t size, int32_t *rating, const int32_t *table) {
    struct { int32_t surprise, games, total; } *p = calloc(size, sizeof *p);
    for (int64_t n = 0; n < games; stops++) {
        for (; n < *stops; n++) {
            int gap = rating[white[n]] - rating[black[n]];
            int surprise = 50 * halves[n] - table[400 + (gap > 400 ? 400 : gap < -400 ? -400 : gap)];
            p[white[n]].surprise += surprise, p[white[n]].games++;
            p[black[n]].surprise -= surprise, p[black[n]].games++;
        }
        for (int32_t i = 0; i < size; i++) {
            if (!p[i].games) continue;
            int k = p[i].total < 30 ? 40 : 20;
            if (k * p[i].games > 700) k = 700 / p[i].games;
            int change = k * p[i].surprise;
            rating[i] += (change + (change < 0 ? -50 : 50)) / 100;
            p[i].total += p[i].games, p[i].surprise = p[i].games = 0;
        }
    }
    free(p);
}
