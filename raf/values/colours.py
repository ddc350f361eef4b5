"""The names of colours and finishes, written as `raf.values.vocabulary` reads them.

A shade stands under its basic colour. Words that are more often a flavour or a material, such as `lemon`, are left out.
"""

COLOUR_WORDS = {
    "black": "black blk onyx ebony obsidian schwarz+de noir+fr ner+it negr+es pret+es zwart+nl svart+sv musta czarn+pl "
    "čern+cs čiern+cs fekete negru neagră siyah hitam đen черн+ru чорн+ru черен μαύρ+el أسود سوداء مشکی שחור שחורה "
    "काला ดำ ブラック 黒 黑 블랙 검정 검은색",
    "white": "white wht ivory off_white weiß+de weiss blanc blancs blanche+s bianco bianca bianchi bianche blanc+es "
    "branc+es wit witte vit vitt hvid hvit valkoinen biał+pl bíl+cs biel+cs fehér alb albă beyaz putih trắng бел+ru "
    "біл+ru бял λευκ+el άσπρ+el أبيض بيضاء سفید לבן לבנה सफेद ขาว ホワイト 白 화이트 흰색",
    "grey": "grey gray graphite charcoal anthracite gunmetal slate grau+de anthrazit graphit gris+fr grigi+it "
    "antracite grafite grafito cinza cinzent+es grijs grijze antraciet grå harmaa szar+pl grafitow+pl šed+cs siv+cs "
    "szürke gri xám сер+ru сір+ru графит графитов+ru γκρι رمادي+ar אפור เทา グレー 灰色 그레이 회색",
    "silver": "silver slv silber silbern+de argent argenté+fr argento plata platead+es prata pratead+es zilver "
    "zilveren sølv hopea srebrn+pl stříbrn+cs ezüst argintiu gümüş bạc серебрист+ru серебрян+ru серебро срібляст+ru "
    "ασημί فضي+ar כסוף สีเงิน シルバー 銀色 银色 실버 은색",
    "steel": "stainless_steel stainless s_steel inox edelstahl rvs brushed_steel",
    "gold": "gold golden+de champagne doré+fr oro dorad+es dorat+it dourad+es goud gouden guld złot+pl zlat+cs arany "
    "auriu altın золот+ru золотист+ru χρυσ+el ذهبي+ar זהב สีทอง ゴールド 金色 골드 금색",
    "rose gold": "rose_gold rosegold roségold rosé_gold or_rose oro_rosa розовое_золото ローズゴールド 玫瑰金 로즈골드",
    "bronze": "bronze bronzo bronce бронзов+ru ブロンズ",
    "red": "red burgundy maroon crimson scarlet rot+de weinrot bordeaux rouge+s ross+it roj+es vermelh+es rood rode "
    "röd rött rød punainen czerwon+pl bordow+pl červen+cs piros roșu kırmızı merah đỏ красн+ru бордов+ru червон+ru "
    "κόκκιν+el أحمر حمراء قرمز אדום אדומה लाल แดง レッド 赤 红色 紅色 레드 빨강",
    "blue": "blue navy cobalt indigo azure blau+de bleu+fr blu azzurr+it azul azules blauw+nl blå blått sininen "
    "niebiesk+pl granatow+pl błękitn+pl modr+cs kék albastru mavi lacivert biru xanh_dương син+ru голуб+ru блакитн+ru "
    "μπλε أزرق زرقاء كحلي آبی כחול כחולה नीला น้ำเงิน สีฟ้า ブルー ネイビー 青 蓝 藍 紺 블루 네이비 파랑",
    "turquoise": "turquoise teal cyan türkis turchese turquesa turkusow+pl бирюзов+ru ターコイズ シアン",
    "green": "green emerald grün+de gruen vert+fr verde+s verdi groen+nl grön grønn grøn vihreä zielon+pl zelen+cs "
    "zöld yeşil hijau xanh_lá зелен+ru πράσιν+el أخضر خضراء سبز ירוק ירוקה हरा เขียว グリーン 緑 绿色 綠色 그린 초록",
    "khaki": "khaki kaki caqui хаки カーキ 卡其 카키",
    "yellow": "yellow gelb+de jaune+s giall+it amarill+es amarel+es geel gele gul keltainen żółt+pl žlut+cs sárga "
    "galben sarı kuning vàng желт+ru жовт+ru κίτριν+el أصفر صفراء زرد צהוב पीला เหลือง イエロー 黄色 黃色 옐로우 노랑",
    "orange": "orange arancione arancio naranja laranja oranje oranssi pomarańczow+pl oranžov+cs portocaliu turuncu "
    "оранжев+ru помаранчев+ru πορτοκαλί برتقالي+ar כתום สีส้ม オレンジ 橙色 오렌지 주황",
    "pink": "pink fuchsia magenta rosa rose rosé rosad+es fucsia roze różow+pl růžov+cs rózsaszín roz pembe hồng "
    "merah_muda розов+ru рожев+ru ροζ وردي+ar زهري ורוד गुलाबी ชมพู ピンク マゼンタ 粉色 粉红 粉紅 핑크 분홍",
    "purple": "purple violet lilac mauve violett+de lila viola violeta morad+es púrpura rox+es paars+nl fioletow+pl "
    "fialov+cs ungu tím фиолетов+ru сиренев+ru фіолетов+ru μωβ بنفسجي+ar סגול ม่วง パープル バイオレット 紫 퍼플 보라색",
    "brown": "brown braun+de marron brun marrone marrón marrom castanh+es bruin+nl ruskea brązow+pl hněd+cs barna maro "
    "kahverengi nâu коричнев+ru بني+ar חום สีน้ำตาล ブラウン 茶色 棕色 브라운 갈색",
    "beige": "beige bisque taupe ecru bege beżow+pl béžov+cs bej бежев+ru μπεζ بيج ベージュ 米色 베이지",
    "transparent": "transparent+de trasparente transparente przezroczyst+pl прозрачн+ru бесцветн+ru شفاف שקוף 透明 "
    "투명",
    "multicolour": "multicolour multicolor multicolore multicoloured multi_color multi_colour mehrfarbig bunt "
    "wielokolorow+pl разноцветн+ru マルチカラー",
    "": "blu_ray blue_ray red_eye white_balance black_friday ブルートゥース ブルーレイ ブルーベリー 블루투스 블루베리 "
    "蓝牙 藍牙 蓝莓 蛋白 美白 漂白 青年 青春 赤ちゃん 赤外線 紫外 緑茶 グレード グレープ スレッド ブレッド 업그레이드",
}
SHADE_PREFIXES = "dark light dunkel hell tief matt donker licht mörk ljus ciemno jasno темно светло"
"""Languages that write `dark blue` as one word put one of these before the colour."""
