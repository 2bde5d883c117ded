import focus from "@alpinejs/focus";
import Alpine from "alpinejs";

Alpine.plugin(focus);
Alpine.start();
