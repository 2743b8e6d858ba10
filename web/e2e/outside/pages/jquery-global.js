import jQuery from "jquery";

// jQuery UI looks for it there as it loads.
window.jQuery = jQuery;
