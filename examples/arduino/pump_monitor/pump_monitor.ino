// Prints the pressure that a pump should give, from three sensors. Bake the model into this folder first:
//     netbake train ../../pump/pump.csv --precision int16 -o pump.h

#include "pump.h"

void setup() {
    Serial.begin(9600);
    Serial.println(pump_self_test() ? "The model is intact." : "The model is damaged.");
}

void loop() {
    float x[pump_input_count], y[pump_output_count];
    x[pump_input_speed_rpm] = map(analogRead(A0), 0, 1023, 0, 4000);
    x[pump_input_flow_m3h] = map(analogRead(A1), 0, 1023, 0, 80);
    x[pump_input_temperature_c] = map(analogRead(A2), 0, 1023, 0, 100);
    pump_predict(x, y);
    Serial.print(y[0]);
    Serial.println(pump_in_range(x) ? " kPa" : " kPa, outside the training data");
    delay(500);
}
